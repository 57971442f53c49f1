import { MINUTE, SECOND } from '../../platform/time.ts'
import { getSupported, type PaymentContext, type Supported } from '../../providers/facilitator.ts'
import { valueOrNull } from '../../verdicts/reading.ts'
import type { Network } from './networks.ts'

let known: { supported: Supported | null; until: number } | undefined

/** The facilitator's addresses on a Solana network, the one to advertise first. Empty if it names none, or is down. */
export async function getFeePayers(context: PaymentContext, { id }: Network): Promise<string[]> {
  if (!known || known.until < Date.now()) {
    const fresh = valueOrNull(await getSupported(context))
    known = { supported: fresh ?? known?.supported ?? null, until: Date.now() + (fresh ? 5 * MINUTE : 5 * SECOND) }
  }
  const { kinds = [], signers = {} } = known.supported ?? {}
  const feePayer = kinds.find((kind) => kind.network === id && kind.scheme === 'exact' && kind.x402Version !== 1)?.extra
    ?.feePayer
  return feePayer ? [feePayer, ...(signers[id] ?? signers['solana:*'] ?? [])] : []
}
