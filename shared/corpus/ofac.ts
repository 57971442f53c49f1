import type { Env } from '../platform/env.ts'
import { mapReading, type Reading } from '../verdicts/reading.ts'
import { bindRows } from './bulk.ts'
import { readPart } from './corpus.ts'

/** Swaps the whole set in one transaction, since OFAC also delists. */
export async function replaceSanctioned(env: Env<'CORPUS'>, addresses: Set<string>): Promise<void> {
  await env.CORPUS.batch([
    env.CORPUS.prepare('DELETE FROM sanctioned_wallets'),
    ...bindRows(env, 'INSERT INTO sanctioned_wallets SELECT value FROM json_each(?1)', addresses),
  ])
}

/** Those of the addresses, each in the canonical form of `parseWallet`, that are sanctioned. */
export async function findSanctioned(env: Env<'CORPUS'>, addresses: string[]): Promise<Reading<string[]>> {
  const query = env.CORPUS.prepare(
    'SELECT address FROM sanctioned_wallets WHERE address IN (SELECT value FROM json_each(?))',
  )
  const reading = await readPart<{ address: string }>(env, 'ofac', query.bind(JSON.stringify(addresses)))
  return mapReading(reading, (rows) => rows.map((row) => row.address))
}
