import type { Chain, Wallet } from '../identifiers/wallet.ts'
import type { Env } from '../platform/env.ts'
import { partial, type Reading } from '../verdicts/reading.ts'
import { replaceRows, runTogether } from './bulk.ts'
import { readPart } from './corpus.ts'

/** Swaps the whole set in one transaction, since OFAC also delists. */
export async function replaceSanctioned(env: Env<'CORPUS'>, addresses: Set<string>): Promise<void> {
  const rows = [...addresses].map((address) => [address])
  await runTogether(env, await replaceRows(env, 'sanctioned_wallets', ['address'], rows))
}

/**
 * The lists, by asset, that must have been loaded before a miss on a chain means anything. USDT's mixes three chains.
 * A list exists only while OFAC names an address under its label, so Solana's or TON's absence is no sign of a fault.
 */
export const REQUIRED_LISTS: Record<Chain, string[]> = {
  bitcoin: ['XBT', 'USDT'],
  evm: ['ETH', 'USDT'],
  tron: ['TRX', 'USDT'],
  solana: [],
  ton: [],
}

/** The feed's cursor has the size of each required list at the last sync. */
export async function isSanctioned(env: Env<'CORPUS'>, { chain, address }: Wallet): Promise<Reading<boolean>> {
  const query = env.CORPUS.prepare(
    `SELECT EXISTS (SELECT 1 FROM sanctioned_wallets WHERE address = ?) AS listed,
       (SELECT cursor FROM feeds WHERE name = 'ofac') AS sizes`,
  )
  const reading = await readPart<{ listed: number; sizes: string | null }>(env, 'ofac', query.bind(address))
  if (!reading.ok) return reading
  const [row] = reading.value
  const answer = { ...reading, value: row?.listed === 1 }
  const sizes = JSON.parse(row?.sizes ?? '{}')
  const missing = REQUIRED_LISTS[chain].filter((asset) => !sizes[asset])
  return answer.value || missing.length === 0
    ? answer
    : partial(answer, `was synced without its addresses for ${missing.join(' and ')}`)
}
