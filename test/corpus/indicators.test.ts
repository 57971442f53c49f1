import { beforeAll, expect, test } from 'vitest'
import { selectWalkEnds, walkIndicators } from '../../shared/corpus/arrivals.ts'
import { findRelatedIndicators, getAttribution } from '../../shared/corpus/indicators/attribution.ts'
import { findDomainsContaining, findIndicatorsUnder, matchIndicators } from '../../shared/corpus/indicators/match.ts'
import { createRefresh } from '../../shared/corpus/indicators/refresh.ts'
import { maintainCorpus } from '../../shared/corpus/indicators/upkeep.ts'
import { parseIndicator } from '../../shared/identifiers/indicator.ts'
import { DAY, sleep } from '../../shared/platform/time.ts'
import { useStack } from '../support/use-stack.ts'
import { connect } from './direct.ts'

const stack = useStack()
let direct: Awaited<ReturnType<typeof connect>>

const add = (source: string, records: unknown[]) => stack.admin('corpus/import', { kind: 'indicator', source, records })
const toRecords = (values: string[]) => values.map((value) => ({ value }))
const parseAll = (texts: string[]) => texts.map((text) => parseIndicator(text))
const match = async (...texts: string[]) => ((await matchIndicators(direct.env, parseAll(texts))) as any).value
const valuesOf = (hits: any[]) => hits.map((hit) => hit?.value ?? null)

beforeAll(async () => {
  direct = await connect(stack)
  await add('base', [
    { value: 'bad.example', malware: 'Wren', threat_actor: 'Heron' },
    { value: 'crook@example.net', malware: 'Wren' },
    { value: '203.0.113.9', malware: 'Wren' },
    { value: 'old.example', malware: 'Wren', expires_at: '2020-01-01' },
    ...toRecords(['198.51.100.0/25', '2001:db8:bad::/48', 'http://github.com/bad/x', 'http://203.0.113.77:81/x']),
    ...toRecords(['bad.github.io', 'acme-login.example', 'a.shop.example', '+12025550143']),
  ])
})

test('the most specific listing flags each indicator, in the order asked', async () => {
  const flaggedBy = {
    'a.b.bad.example': 'bad.example',
    'notbad.example': null,
    'https://www.bad.example:8443/x': 'bad.example',
    'shop.example': null,
    'https://github.com/bad/x': 'http://github.com/bad/x',
    'https://github.com/bad/x2': null,
    'github.com': null,
    'good.github.io': null,
    '198.51.100.127': '198.51.100.0/25',
    '198.51.100.128': null,
    '198.51.100.64/26': '198.51.100.0/25',
    '198.51.100.0/24': null,
    'http://[2001:db8:bad:1::5]/x': '2001:db8:bad::/48',
    '2001:db8:bae::': null,
    '::ffff:203.0.113.9': '203.0.113.9',
    '203.0.113.77': null,
    'Crook@Example.net': 'crook@example.net',
    '+1 202 555 0143': '+12025550143',
    'old.example': null,
  }
  expect(valuesOf(await match(...Object.keys(flaggedBy)))).toEqual(Object.values(flaggedBy))
})

test('sightings add up, and confidence halves with age', async () => {
  const last_seen = Date.now() - 30.5 * DAY
  await add('older', [{ value: '192.0.2.1', confidence: 100, malware: 'Stint', first_seen: '2020-01-01', last_seen }])
  expect(await match('192.0.2.1')).toMatchObject([{ confidence: 50, hitCount: 1 }])
  await add('newer', [{ value: '192.0.2.1', confidence: 60 }])
  expect(await match('192.0.2.1')).toMatchObject([
    {
      confidence: 60,
      hitCount: 2,
      sources: ['newer', 'older'],
      malware: 'Stint',
      firstSeen: '2020-01-01T00:00:00.000Z',
    },
  ])
})

test('what lies under an asset, resembles a brand, or shares a name', async () => {
  const { env } = direct
  const assets = parseAll(['shop.example', '203.0.113.0/24', 'github.com', 'github.io', 'op.example'])
  expect(((await findIndicatorsUnder(env, assets, 10)) as any).value.map(valuesOf)).toEqual([
    ['a.shop.example'],
    ['203.0.113.9', 'http://203.0.113.77:81/x'],
    ['http://github.com/bad/x'],
    [],
    [],
  ])
  const similar: any = await findDomainsContaining(env, ['acme', 'example', 'old', 'a"b'], 10)
  expect(valuesOf(similar.value)).toEqual(['acme-login.example'])
  const related: any = await findRelatedIndicators(env, { malware: 'WREN' }, { limit: 10 })
  expect(valuesOf(related.value.hits)).toEqual(['203.0.113.9', 'bad.example'])
  expect(((await getAttribution(env, ['heron', 'wren'], 1)) as any).value).toMatchObject({
    count: 3,
    breakdown: { domain: 1, email: 1, ip: 1 },
    samples: [{ value: '203.0.113.9' }],
  })
})

test('a feed that syncs again announces and publishes only what changed', async () => {
  const { env, jobs } = direct
  const start = (await env.CORPUS.batch<any>([selectWalkEnds(env)]))[0].results[0].indicators
  const arrived = async () => valuesOf((await walkIndicators(env, start, 100)).items)
  const lastVersion = () => stack.query('CORPUS', 'SELECT max(added_at) FROM publications')
  const sync = async (values: string[]) => {
    await sleep(2)
    const since = Date.now()
    const records = values.map((value) => ({ value, expires_at: since + DAY }))
    const refresh = createRefresh(env, 'feed', since)
    await refresh.add(records)
    await refresh.finish(true)
  }

  await sync(['one.example', 'two.example', 'bad.example'])
  const version = await lastVersion()
  await sync(['one.example', 'two.example', 'bad.example'])
  expect([await lastVersion(), jobs]).toEqual([version, [{ type: 'corpus.changed' }]])
  expect(await arrived()).toEqual(['one.example', 'two.example'])

  await sync(['two.example'])
  expect(valuesOf(await match('one.example', 'two.example', 'bad.example'))).toEqual([
    null,
    'two.example',
    'bad.example',
  ])
  await sync(['one.example', 'two.example'])
  expect([(await arrived()).at(-1), jobs.length]).toEqual(['one.example', 2])
})

test('more than one step of long URLs is imported, delisted and erased whole', async () => {
  const urls = Array.from({ length: 10_001 }, (_, n) => `https://h.example/${n}/${'x'.repeat(n < 500 ? 5000 : 1)}`)
  for (let at = 0; at < urls.length; at += 5000) await add('big', toRecords(urls.slice(at, at + 5000)))
  const sample = [0, 499, 5000, 10_000].map((n) => urls[n])
  expect(valuesOf(await match(...sample))).toEqual(sample)

  await createRefresh(direct.env, 'big', Date.now()).finish(true)
  expect(await match(...sample)).toEqual([null, null, null, null])
  expect(await stack.admin('corpus/erase', { source: 'big' })).toEqual({ erased: urls.length })
  expect(await stack.query('CORPUS', 'SELECT count(*) AS n FROM publications WHERE revoked_at')).toEqual([
    { n: urls.length },
  ])
})

test('none of the statements above scans a table that grows', async () => {
  await maintainCorpus(direct.env)
  expect(await direct.findScans()).toEqual([])
})
