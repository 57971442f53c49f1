// A commercial deployment without any key. The tests run in order, on one corpus.
import { expect, test } from 'vitest'
import { DAY } from '../../shared/platform/time.ts'
import { sha256Hex } from '../../shared/platform/vault.ts'
import {
  getWarningListFile,
  MALTRAIL_FILE,
  PHISHDESTROY_ALLOWED_FILE,
  PHISHDESTROY_FILE,
  phishdestroyFeed,
  TWEETFEED_FILE,
} from '../../simulator/providers/community-lists.ts'
import { syncFeeds } from '../../simulator/seed.ts'
import { subscribe } from '../corpus/feed-client.ts'
import { useStack } from '../support/use-stack.ts'
import { driveFeeds } from './support.ts'

const stack = useStack({ settings: { COMMERCIAL_USE: 'true', ABUSECH_AUTH_KEY: '' } })
const { check, sync, serve, match } = driveFeeds(stack)

const lookUp = async (...iocs: string[]) => (await check('bulk-ioc', { iocs })).results
const add = (...values: string[]) =>
  stack.admin('corpus/import', { kind: 'indicator', source: 'own', records: values.map((value) => ({ value })) })
const serveList = (name: string, list: string[]) => serve(getWarningListFile(name), JSON.stringify({ list }))

test('the feeds bring domains, URLs, addresses and hashes', async () => {
  await syncFeeds(stack.admin)
  const sources = {
    'tweeted.example': 'tweetfeed',
    'https://tweeted-page.example/claim': 'tweetfeed',
    [sha256Hex('ExampleRat')]: 'tweetfeed',
    '192.0.2.205': 'ipsum',
    'a.trail.example': 'maltrail',
    'https://gate.example/panel/gate.php': 'maltrail',
    'drainer.example': 'phishdestroy',
  }
  expect((await lookUp(...Object.keys(sources))).map(({ source }: any) => source)).toEqual(Object.values(sources))
  const unlisted = ['192.0.2.206', '192.0.2.207', 'gate.example', 'parked.example', 'appealed.example']
  expect(await match(...unlisted)).toEqual(unlisted.map(() => false))
})

test("Maltrail's file names and TweetFeed's tags become families and actors", async () => {
  const names = ['njrat-1', 'elf mirai', 'apt 28', 'apt gamaredon-1', 'generic miner', 'sinkhole example']
  serve(MALTRAIL_FILE, names.map((name, at) => `t${at}.example,${name} (malware),(static)\n`).join(''))
  serve(
    TWEETFEED_FILE,
    '2026-07-01 00:00:00,a,domain,t6.example,#malware #APT #Kimsuky,\n2026-07-09 00:00:00,b,domain,t6.example,#C2 #Xworm,\n',
  )
  await Promise.all([sync('maltrail'), sync('tweetfeed')])
  const hits = await lookUp(...[0, 1, 2, 3, 4, 5, 6].map((at) => `t${at}.example`))
  expect(hits.map((hit: any) => [hit.malware, hit.threat_actor])).toEqual([
    ['njrat', null],
    ['mirai', null],
    [null, 'apt28'],
    [null, 'gamaredon'],
    [null, null],
    [null, null],
    ['Xworm', 'Kimsuky'],
  ])
  expect(hits[6]).toMatchObject({ first_seen: '2026-07-01T00:00:00.000Z', last_seen: '2026-07-09T00:00:00.000Z' })
})

test("PhishDestroy's own allow list frees a name at once, and not the tenants below it", async () => {
  const files = stack.simulator.state(phishdestroyFeed)
  const values = ['www.host.example', 'tenant.host.example', 'a.brand.example', 'www.site.example/claim']
  files.set(PHISHDESTROY_FILE, JSON.stringify(values))
  await sync('phishdestroy')
  expect(await match(...values, 'site.example')).toEqual([true, true, true, true, false])
  files.set(PHISHDESTROY_ALLOWED_FILE, JSON.stringify(['host.example', '.brand.example']))
  await sync('phishdestroy')
  expect(await match(...values)).toEqual([false, true, false, true])
})

test('an undated listing is as fresh as its feed, though it is not written again', async () => {
  const age = 'first_seen = NULL, last_seen = last_seen - ?1, listed_at = listed_at - ?1'
  await stack.query('CORPUS', `UPDATE sightings SET ${age} WHERE source = 'ipsum'`, 60 * DAY)
  await stack.query('CORPUS', `UPDATE loads SET loaded_at = loaded_at - ? WHERE source = 'ipsum'`, 30.5 * DAY)
  expect(await lookUp('192.0.2.205')).toMatchObject([{ confidence_score: 30 }])
  await sync('ipsum')
  expect(await lookUp('192.0.2.205')).toMatchObject([{ confidence_score: 60 }])
})

test('the warning lists stand before feeds and imports, and what they come to protect is revoked', async () => {
  const refused = ['popular.example', 'cdn.popular.example', '198.51.100.9', '198.51.0.0/16', '203.0.113.0/28']
  const kept = ['tenant.cdn.popular.example', 'https://popular.example/page', '203.0.113.9', '192.0.2.99']
  await add(...refused, ...kept)
  const poll = await (await subscribe(stack)).follow()
  serveList('cisco_top10k', ['cdn.popular.example'])
  serveList('fastly', ['198.51.100.0/24', '192.0.0.0/2'])
  serveList('amazon-aws', ['203.0.113.0/24'])
  expect(await sync('warninglists')).toMatchObject({ state: 'ok', skipped: 1 })

  await stack.runScheduled()
  const expected = [...refused.map(() => false), ...kept.map(() => true)]
  expect(await match(...refused, ...kept)).toEqual(expected)
  expect((await poll()).map(({ revoked }) => revoked)).toEqual(refused.map(() => true))

  const { imported, rejected } = await add(...refused, ...kept)
  expect([imported, rejected[0].reason]).toEqual([kept.length, expect.stringContaining('warning list cisco_top10k')])
  serve(PHISHDESTROY_FILE, JSON.stringify(['popular.example', 'drainer.example']))
  expect(await sync('phishdestroy')).toMatchObject({ records: 1, skipped: 1 })
  expect(await match(...refused, ...kept)).toEqual(expected)
})

test('a warning list that fails keeps its entries, and does not hold back the others', async () => {
  serve(getWarningListFile('cisco_top10k'), 'Not Found', { status: 404 })
  serveList('url-shortener', ['short.example'])
  expect(await sync('warninglists')).toMatchObject({
    state: 'failed',
    reason: expect.stringMatching(/^cisco_top10k: /),
  })
  expect((await add('popular.example', 'short.example')).imported).toBe(0)
})

test('switching the warning lists off leaves the floor', async () => {
  await stack.restart({ DISABLED_FEEDS: 'warninglists' })
  expect(await add('popular.example', 'login.live.com')).toMatchObject({ imported: 1, rejected: [{ index: 1 }] })
})
