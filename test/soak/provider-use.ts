// What the providers were asked, held against what was charged.
import type { Answer, Customer } from '../support/stack.ts'
import { send } from './send.ts'
import type { World } from './world.ts'

const SILENT_NUMBER = '12025550177'
const SILENT_LOOKUP = `lookups.twilio.com/v2/PhoneNumbers/%2B${SILENT_NUMBER}`
/** The bound, and one for a call that starts while its predecessor is still being counted. */
const MOST_FREE_LOOKUPS = 21

export function createProviderUse() {
  return {
    byEmail: new Map<string, number>(),
    /** It never pays, and only asks about a number on which the carrier is silent. */
    freeloader: { customer: undefined as Customer | undefined, lookups: 0, answers: [] as (Answer | null)[] },
  }
}

export function watchProviders({ stack: { simulator }, providerUse: use }: World): void {
  // Set after the faults, a rule that never strikes sees what is answered. workerd itself resends after a reset.
  simulator.fail('hudsonrock', '500', {
    when({ url }) {
      const email = url.searchParams.get('email') ?? ''
      use.byEmail.set(email, (use.byEmail.get(email) ?? 0) + 1)
      return false
    },
  })
  simulator.serve(SILENT_LOOKUP, () => {
    use.freeloader.lookups++
    return Response.json({ valid: true, sim_swap: null })
  })
}

export async function freeload(world: World): Promise<void> {
  const { customer, answers } = world.providerUse.freeloader
  const headers = { 'x-rs-api-key': customer?.key ?? '' }
  const answer = await send(world, '/v1/metered/sim-swap', { phone: `+${SILENT_NUMBER}` }, headers)
  if (answer?.body.code === 'rate_limited') world.note('free work refused')
  answers.push(answer)
}

export function auditProviderUse({ providerUse, purchases, happened }: World): string[] {
  const broken = purchases.flatMap(({ ownEmail, attempts }) => {
    const lookups = ownEmail ? (providerUse.byEmail.get(ownEmail) ?? 0) : 0
    // A call that was refused, or served a stored answer, asks nobody.
    const atWork = attempts.filter(
      ({ answer }) =>
        !answer || ((answer.status === 200 || answer.status >= 500) && !answer.headers.has('idempotent-replayed')),
    )
    const story = attempts.map(({ answer }) => answer?.status ?? 'unseen').join(', ')
    return lookups > atWork.length ? `provider asked in vain: ${lookups} times for ${ownEmail} (${story})` : []
  })
  const { lookups, answers } = providerUse.freeloader
  // A crash or a time-out can come between the provider's answer and its count, and the count itself can be lost.
  const uncounted = answers.filter((answer) => !answer || answer.body.code === 'source_unavailable').length
  const most = MOST_FREE_LOOKUPS + uncounted + (happened.get('free call not noted') ?? 0)
  return lookups > most ? [...broken, `free work unbounded: ${lookups} lookups, and at most ${most} are due`] : broken
}
