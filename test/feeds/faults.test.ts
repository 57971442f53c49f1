import { gzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { listFeeds } from '../../shared/corpus/feeds/index.ts'
import { DAY, toDay } from '../../shared/platform/time.ts'
import { cast } from '../../simulator/cast.ts'
import { FAULTS } from '../../simulator/faults.ts'
import { FEODO_FILE, URLHAUS_FILE } from '../../simulator/providers/abusech.ts'
import { DROP_V4_FILE, DROP_V6_FILE, OPENPHISH_FILE, toDropFile } from '../../simulator/providers/blocklists.ts'
import {
  IPSUM_FILE,
  MALTRAIL_FILE,
  PHISHDESTROY_FILE,
  TWEETFEED_FILE,
} from '../../simulator/providers/community-lists.ts'
import { EPSS_FILE } from '../../simulator/providers/epss.ts'
import { KEV_FILE, KEV_MIRROR } from '../../simulator/providers/kev.ts'
import { getOfacFile } from '../../simulator/providers/ofac.ts'
import { syncFeeds } from '../../simulator/seed.ts'
import { useStack } from '../support/use-stack.ts'
import { driveFeeds } from './support.ts'

const stack = useStack({ seed: true })
const { sync, serve, match } = driveFeeds(stack)

const TABLES = ['kev', 'epss', 'attack_groups', 'sanctioned_wallets', 'sightings', 'victims', 'warning_lists', 'loads']
const dumpCorpus = () => Promise.all(TABLES.map((table) => stack.query('CORPUS', `SELECT * FROM ${table}`)))

async function expectEveryFeedToFail() {
  const before = await dumpCorpus()
  const feeds: any[] = await syncFeeds(stack.admin)
  expect(feeds).toHaveLength(listFeeds({}).length)
  expect(feeds.filter((feed) => feed.state !== 'failed' || !feed.records || !feed.last_success)).toEqual([])
  expect(feeds.filter((feed) => feed.reason.includes('see the log'))).toEqual([])
  expect(await dumpCorpus()).toEqual(before)
  expect(JSON.stringify([feeds, stack.logs])).not.toContain(stack.getSettings().ABUSECH_AUTH_KEY)
}

test.each(FAULTS.filter((fault) => fault !== 'timeout'))('%s fails every feed and changes no data', async (fault) => {
  for (const { name } of (await stack.admin('status')).feeds) stack.simulator.fail(name, fault)
  await expectEveryFeedToFail()
})

test.each(['', '[]', '{}'])('a download of "%s" fails every feed and changes no data', async (body) => {
  serve('', body)
  // Feodo's list may be empty.
  if (body === '[]') serve(FEODO_FILE, '[[]]')
  await expectEveryFeedToFail()
})

test('every feed recovers', async () => {
  expect((await syncFeeds(stack.admin)).filter((feed) => feed.state !== 'ok' || feed.reason)).toEqual([])
})

const scores = Array.from({ length: 500 }, (_, index) => `CVE-2098-${1000 + index},0.${index},0.5\n`).join('')

test.each([
  ['kev', KEV_FILE, JSON.stringify({ count: 2, vulnerabilities: [{ cveID: 'CVE-2098-1000' }] })],
  ['kev', KEV_FILE, '{"vulnerabilities":[{"cveID":"CVE-2098-1000"},'],
  ['epss', EPSS_FILE, gzipSync(scores).subarray(0, 1000)],
  ['epss', EPSS_FILE, gzipSync(scores).subarray(0, -8)],
  ['ofac', getOfacFile('ETH'), `0x${'11'.repeat(20)}\n0x2222`],
  ['feodo', FEODO_FILE, '[{"ip_address":"192.0.2.1"},{"ip_add'],
  ['tweetfeed', TWEETFEED_FILE, '2026-07-23 01:31:00,reporter,domain,cut.exa'],
  ['ipsum', IPSUM_FILE, '192.0.2.204\t9\n192.0.2.2'],
  ['maltrail', MALTRAIL_FILE, 'trail.example,examplerat (malware),(static)\ncut.example,examplerat (mal'],
  ['phishdestroy', PHISHDESTROY_FILE, '["drainer.example", "cut.exa'],
  ['spamhaus-drop', DROP_V4_FILE, '{"cidr":"192.0.2.0/28"}\n'],
  ['urlhaus', URLHAUS_FILE, '"1","","http://a.example/","online","","","","",""\n"2","","http://b.exa'],
])('%s notices a file that was cut before it was served (%#)', async (feed, file, body) => {
  const before = await dumpCorpus()
  serve(file, body)
  serve(KEV_MIRROR, 'Not Found', { status: 404 })
  expect(await sync(feed)).toMatchObject({ state: 'failed', reason: 'The download was cut off.' })
  expect(await dumpCorpus()).toEqual(before)
})

test.each([
  ['ofac', getOfacFile('ETH')],
  ['spamhaus-drop', DROP_V6_FILE],
])('%s delists nothing when one of its files goes missing', async (feed, file) => {
  const before = await dumpCorpus()
  serve(file, 'Not Found', { status: 404 })
  expect((await sync(feed)).state).toBe('failed')
  expect(await dumpCorpus()).toEqual(before)
})

test('KEV comes from its mirror while cisa.gov refuses, and from cisa.gov in full afterwards', async () => {
  const countEntries = async () =>
    (await stack.query('CORPUS', 'SELECT 1 FROM kev JOIN kev_words USING (cve_id)')).length
  serve(KEV_FILE, 'Access Denied', { status: 403 })
  serve(KEV_MIRROR, JSON.stringify({ count: 1, vulnerabilities: [{ cveID: cast.exploitedCve }] }))
  expect([await sync('kev'), await countEntries()]).toMatchObject([{ state: 'ok', records: 1 }, 1])
  stack.simulator.reset()
  expect([await sync('kev'), await countEntries()]).toMatchObject([{ state: 'ok', records: 3 }, 3])
  expect(stack.simulator.seen('kev').map(({ url }) => url.host)).toEqual(['www.cisa.gov'])
})

test('an error inside a 200 from abuse.ch names the setting', async () => {
  serve('threatfox-api.abuse.ch/', '{"query_status":"unknown_auth_key"}')
  expect((await sync('threatfox')).reason).toBe('abuse.ch refused ABUSECH_AUTH_KEY.')
})

test.each([
  ['kev', KEV_FILE, JSON.stringify({ count: 2, vulnerabilities: [null, { cveID: cast.exploitedCve }] }), 1],
  ['epss', EPSS_FILE, gzipSync('cve,epss,percentile\nCVE-2098-1000,7,0.5\nCVE-2098-1001,0.1,0.5\n'), 1],
  ['ofac', getOfacFile('ETH'), `${cast.sanctionedWallet}\nnot an address`, 4],
  ['feodo', FEODO_FILE, '[{"ip_address":"10.0.0.1"},{"ip_address":"192.0.2.1","first_seen":"soon"}]', 1],
  ['spamhaus-drop', DROP_V4_FILE, toDropFile(['0.0.0.0/0', '192.0.2.0/28']), 2],
  ['urlhaus', URLHAUS_FILE, '"1","stray\n"2","","http://b.example/""a"",b","online","","","","",""\n', 1],
  ['tweetfeed', TWEETFEED_FILE, '2026-07-23,a,yara,x,,\n2026-07-23,a,url,"http://d.example/a,b",,\n', 1],
  ['ipsum', IPSUM_FILE, '192.0.2.204\n192.0.2.205\t3\n', 1],
  ['maltrail', MALTRAIL_FILE, '^a[0-9]{1,2}$,x (malware),(static)\ne.example/a,b,x (malware),(static)\n', 1],
  ['phishdestroy', PHISHDESTROY_FILE, '[7, "drainer.example"]', 1],
  ['openphish', OPENPHISH_FILE, 'https://\nhttps://c.example/', 1],
])('one bad record does not stop %s', async (feed, file, body, records) => {
  serve(file, body)
  expect(await sync(feed)).toMatchObject({ state: 'ok', records, skipped: 1 })
})

test('a full list delists what it drops, and a list of recent reports does not', async () => {
  serve(FEODO_FILE, '[{"ip_address":"192.0.2.77"}]')
  serve(OPENPHISH_FILE, 'https://newer.example/\n')
  await Promise.all([sync('feodo'), sync('openphish')])
  expect(await match('192.0.2.77', '192.0.2.201', 'https://lure.example/verify')).toEqual([true, false, true])
})

test("Feodo's servers end 30 days after they were last online, and its list may be empty", async () => {
  const server = (ip_address: string, days: number) => ({ ip_address, last_online: toDay(Date.now() - days * DAY) })
  serve(FEODO_FILE, JSON.stringify([server('192.0.2.78', 28), server('192.0.2.79', 31)]))
  await sync('feodo')
  expect(await match('192.0.2.78', '192.0.2.79')).toEqual([true, false])
  serve(FEODO_FILE, '[]')
  expect(await sync('feodo')).toMatchObject({ state: 'ok', records: 0 })
  expect(await match('192.0.2.78')).toEqual([false])
})

test('a list that loses most of its records is taken only with force', async () => {
  serve(EPSS_FILE, gzipSync(scores))
  expect(await sync('epss')).toMatchObject({ state: 'ok', records: 500 })
  serve(EPSS_FILE, gzipSync('CVE-2098-1000,0.1,0.5\n'))
  expect(await sync('epss')).toMatchObject({ state: 'failed', records: 500, reason: expect.stringContaining('force') })
  expect(await sync('epss', true)).toMatchObject({ state: 'ok', records: 1 })
  expect(await stack.query('CORPUS', 'SELECT scores FROM epss')).toEqual([{ scores: '{"00":[0.1,0.5]}' }])
})
