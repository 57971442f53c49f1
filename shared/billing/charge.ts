import type { Env } from '../platform/env.ts'
import { logError } from '../platform/log.ts'
import { raceDeadline, SECOND, sleep } from '../platform/time.ts'
import { annulCharge, askInTurn, type Call, getTill, getTillName, type Outcome, type Sale, type Till } from './till.ts'

/** The charges that are about to go to one till in one message. */
interface Gathering {
  sales: [Call, Sale][]
  /** Of the answers in them. */
  characters: number
  /** Null if the till's reply was lost. */
  outcomes: Promise<Outcome[] | null>
}

const MOST_SALES = 100
const MOST_CHARACTERS = 1_000_000
const LONGEST_GATHERING_MS = 8
/** How long a request relies on another to carry its charge. That one's I/O dies with it. */
const PATIENCE = 5 * SECOND
const REFUSALS: Outcome['kind'][] = ['uncovered', 'unauthorised', 'conflict']

const gatherings = new Map<string, Gathering>()

/**
 * Charges a call. The charges that an isolate makes at one moment share a message and so a commit, most of whose cost
 * is the same for one as for sixty. Charging again is safe, so whoever gets no outcome that way asks alone.
 * A charge that cannot be confirmed is annulled, and throws.
 */
export async function charge(env: Env, call: Call, sale: Sale): Promise<Outcome> {
  const shared = await chargeWithOthers(env, call, sale)
  if (shared && shared.kind !== 'busy') return shared
  const chargeAlone = async (till: Till) => (await till.charge([[call, sale]]))[0] as Outcome
  const outcome = await askInTurn(env, call, chargeAlone).catch(async (error) => {
    await annulCharge(env, call)
    throw error
  })
  // The first try may yet arrive, and must not charge for a call that was refused.
  if (REFUSALS.includes(outcome.kind)) await annulCharge(env, call)
  return outcome
}

async function chargeWithOthers(env: Env, call: Call, sale: Sale): Promise<Outcome | undefined> {
  const name = getTillName(call.accountId)
  const gathering = gatherings.get(name) ?? open(env, call.accountId)
  const { sales } = gathering
  const place = sales.push([call, sale]) - 1
  gathering.characters += sale.data?.length ?? 0
  if (sales.length === MOST_SALES || gathering.characters > MOST_CHARACTERS) close(name, sales)
  const outcomes = await raceDeadline(gathering.outcomes, Date.now() + PATIENCE, () => close(name, sales))
  return outcomes?.[place]
}

function open(env: Env, accountId: string): Gathering {
  const name = getTillName(accountId)
  const sales: Gathering['sales'] = []
  const send = async () => {
    // It waits for as long as each millisecond brings more.
    for (let ms = 0; ms < LONGEST_GATHERING_MS; ms++) {
      const count = Math.max(1, sales.length)
      await sleep(1)
      if (sales.length === count) break
    }
    close(name, sales)
    return getTill(env, accountId).charge(sales)
  }
  const outcomes = send().catch((error) => {
    logError('till.retry', error)
    return null
  })
  const gathering = { sales, characters: 0, outcomes }
  gatherings.set(name, gathering)
  return gathering
}

function close(name: string, sales: Gathering['sales']): undefined {
  if (gatherings.get(name)?.sales === sales) gatherings.delete(name)
}
