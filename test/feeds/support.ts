import { toDomain } from '../../shared/corpus/indicators/keys.ts'
import { syncFeeds } from '../../simulator/seed.ts'
import type { Stack } from '../support/stack.ts'

type Query = (binding: 'CORPUS', sql: string) => Promise<any[]>

/** Rows that a sync writes about itself: that it is wanted, its lease, its result and its part's date. */
export const BOOKKEEPING = 4

/** The rows that the corpus database changed meanwhile, as SQLite counts them: those of triggers too, but no index. */
export async function countWrites(query: Query, work: () => Promise<unknown>): Promise<number> {
  const getTotal = async () => (await query('CORPUS', 'SELECT total_changes() AS total'))[0].total
  const before = await getTotal()
  await work()
  return (await getTotal()) - before
}

/** The operator's and a customer's view of the feeds of one stack. */
export function driveFeeds(stack: Stack) {
  const check = async (name: string, body: object) => (await (await stack.createCustomer()).check(name, body)).data
  return {
    check,
    sync: async (feed: string, force = false): Promise<any> => (await syncFeeds(stack.admin, { feed, force }))[0],
    getStatus: async (feed: string) => (await stack.admin('status')).feeds.find((one: any) => one.name === feed),
    serve: (prefix: string, body: string | Buffer, init?: ResponseInit) =>
      stack.simulator.serve(prefix, () => new Response(Buffer.from(body), init)),
    /** Whether bulk-ioc matches each value. */
    match: async (...iocs: string[]) => (await check('bulk-ioc', { iocs })).results.map((one: any) => one.matched),
    listVictims: async () =>
      (await stack.query('CORPUS', 'SELECT host_key FROM victims')).map((row) => toDomain(row.host_key)).sort(),
  }
}
