import { expect, test } from 'vitest'
import { listFeeds } from '../../shared/corpus/feeds/index.ts'
import { MALTRAIL_FILE } from '../../simulator/providers/community-lists.ts'
import { useStack } from '../support/use-stack.ts'
import { BOOKKEEPING, countWrites, driveFeeds } from './support.ts'

const stack = useStack({ seed: true })
const { check, sync, serve, match } = driveFeeds(stack)

/** With `force`, the whole file is downloaded and read. */
async function countRecordWrites(feed: string): Promise<number> {
  const work = async () => expect(await sync(feed, true)).toMatchObject({ state: 'ok' })
  return (await countWrites(stack.query, work)) - BOOKKEEPING
}

test.each(listFeeds({}))('$name writes nothing for records that are unchanged', async ({ name }) => {
  expect(await countRecordWrites(name)).toBe(0)
})

test('a list of several batches costs only what changed, in any order and with values that it repeats', async () => {
  const row = (at: number, family = 'wren') => `host-${at}.example,${family} (malware),(static)\n`
  const rows = Array.from({ length: 6000 }, (_, at) => row(at))
  const serveRows = (some: string[]) => serve(MALTRAIL_FILE, [...some, row(3, 'stint')].join(''))
  serveRows(rows)
  const perRecord = (await countRecordWrites('maltrail')) / rows.length
  serveRows(rows.toReversed())
  expect(await countRecordWrites('maltrail')).toBe(0)

  serveRows([row(6000), row(1, 'knot'), ...rows.slice(2)])
  expect(await countRecordWrites('maltrail')).toBeLessThan(10 * perRecord)
  expect(await match('host-0.example', 'host-5999.example', 'host-6000.example')).toEqual([false, true, true])
  expect((await check('bulk-ioc', { iocs: ['host-1.example'] })).results).toMatchObject([{ malware: 'knot' }])
})
