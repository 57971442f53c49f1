// Agents that pay per call, and a facilitator that remembers which payments it has settled.
import { randomHex } from '../../shared/platform/vault.ts'
import { cast } from '../../simulator/cast.ts'
import { FACILITATOR_HOST } from '../../simulator/providers/facilitator.ts'
import type { Answer } from '../support/stack.ts'
import type { Random } from './random.ts'
import { isVerdict, send } from './send.ts'
import type { World } from './world.ts'

const PATH = '/v1/payg/infostealer'
const PRICE = 150_000

export function createPayments() {
  return {
    /** What each nonce's client saw. */
    sent: new Map<string, (Answer | null)[]>(),
    settled: new Set<string>(),
    terms: undefined as any,
  }
}

export async function openFacilitator({ stack, payments, weather, note }: World, random: Random): Promise<void> {
  const challenge = (await stack.post(PATH)).headers.get('payment-required') ?? ''
  payments.terms = JSON.parse(atob(challenge)).accepts[0]
  const read = async (request: Request) => ((await request.json()) as any).paymentPayload.payload.authorization
  const spent = 'invalid_exact_evm_nonce_already_used'
  stack.simulator.serve(`${FACILITATOR_HOST}/verify`, async (request) => {
    const { nonce, from } = await read(request)
    return Response.json(
      payments.settled.has(nonce) ? { isValid: false, invalidReason: spent } : { isValid: true, payer: from },
    )
  })
  stack.simulator.serve(`${FACILITATOR_HOST}/settle`, async (request) => {
    const { nonce } = await read(request)
    if (payments.settled.has(nonce)) return Response.json({ success: false, errorReason: spent, transaction: '' })
    const isLost = weather.faultRate > 0 && random.chance(0.15)
    if (!isLost || random.chance(0.5)) payments.settled.add(nonce)
    if (isLost) note("facilitator's reply lost")
    return isLost ? new Response(null, { status: 500 }) : Response.json({ success: true, transaction: nonce })
  })
}

/** One signed payment, which its client may send twice at once, and again after a failure. */
export async function pay(world: World, random: Random): Promise<void> {
  const { payments } = world
  const { terms: accepted } = payments
  const nonce = `0x${randomHex(32)}`
  const from = `0x${String(random.below(30)).padStart(40, '7')}`
  const validBefore = String(Math.floor(Date.now() / 1000) + 86_400)
  const authorization = { from, to: accepted.payTo, value: accepted.amount, validAfter: '0', validBefore, nonce }
  const payment = { x402Version: 2, accepted, payload: { authorization, signature: `0x${randomHex(65)}` } }
  const body = { email: random.pick([cast.exposedEmail, cast.cleanEmail]) }
  const seen: (Answer | null)[] = []
  payments.sent.set(nonce, seen)
  const attempt = async () => {
    const answer = await send(world, PATH, body, { 'payment-signature': btoa(JSON.stringify(payment)) }, 3000)
    if (answer?.status === 200) world.note('paid over x402')
    seen.push(answer)
    return answer
  }
  const [answer] = await Promise.all([attempt(), random.chance(0.2) && attempt()])
  if (answer?.status !== 200 && random.chance(0.7)) await attempt()
}

export function auditPayments({ payments: { sent, settled } }: World, charges: Record<string, any>[]): string[] {
  const broken = [...sent].flatMap(([nonce, answers]) => {
    const hasVerdict = answers.some((answer) => answer && isVerdict(answer))
    const isInDoubt = answers.some((answer) => !answer || answer.body.code === 'settlement_pending')
    const story = answers.map((answer) => answer?.status ?? 'unseen').join(', ')
    if (hasVerdict && !settled.has(nonce)) return `verdict not paid: ${nonce} (${story})`
    return settled.has(nonce) && !hasVerdict && !isInDoubt ? `error stays paid: ${nonce} (${story})` : []
  })
  const recorded = charges.reduce((sum, { price }) => sum + price, 0)
  const moved = settled.size * PRICE
  return recorded === moved ? broken : [...broken, `payments differ: the ledger has ${recorded}, and ${moved} moved`]
}
