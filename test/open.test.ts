import { beforeAll, expect, test } from 'vitest'
import { getVault } from '../shared/platform/vault.ts'
import { cast } from '../simulator/cast.ts'
import { syncFeeds } from '../simulator/seed.ts'
import { eventually } from './support/helpers.ts'
import { useStack } from './support/use-stack.ts'

const stack = useStack({
  settings: { PROVIDER_LIMITS: JSON.stringify({ virustotal: { per_minute: 1000, per_day: 10 } }) },
})

const WALLET = { address: 'bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4' }
const from = (ip: string) => ({ 'cf-connecting-ip': ip })
const screen = (headers: Record<string, string>) => stack.post('/v1/wallet-risk', WALLET, headers)
const getRemaining = async (headers: Record<string, string>) =>
  (await screen(headers)).headers.get('ratelimit-remaining')

beforeAll(async () => {
  await syncFeeds(stack.admin, { feed: 'ofac' })
  await stack.admin('corpus/import', { kind: 'indicator', source: 'test', records: [{ value: cast.badDomain }] })
})

test('of 400 calls at once exactly 300 pass, whatever is forged, and the count outlives its object', async () => {
  const ip = '198.51.100.20'
  const forge = (n: number) => {
    const forged = `192.0.2.${n % 250}`
    return {
      ...from(ip),
      'x-forwarded-for': forged,
      'x-real-ip': forged,
      'true-client-ip': forged,
      forwarded: `for=${forged}`,
    }
  }
  const answers = await Promise.all(Array.from({ length: 400 }, (_, n) => screen(forge(n))))
  const { 200: passed = [], 429: refused = [] } = Object.groupBy(answers, (answer) => answer.status)
  expect([passed.length, refused.length]).toEqual([300, 100])
  expect(new Set(passed.map((answer) => answer.headers.get('ratelimit-remaining'))).size).toBe(300)
  const untilMidnight = 86_400 - ((Date.now() / 1000) % 86_400)
  expect(Math.abs(Number(refused[0]?.headers.get('retry-after')) - untilMidnight)).toBeLessThan(120)

  // Only a running object can be evicted, and on a loaded machine it may have gone idle by now.
  expect((await screen(from(ip))).status).toBe(429)
  const vault = getVault(stack.getSettings())
  await stack.evict('OpenCapObject', vault.index('cap:open', vault.index('source-network', ip)))
  expect((await stack.post('/v1/link-check', { url: cast.badUrl }, from(ip))).status).toBe(429)
  expect(stack.simulator.seen()).toEqual([])
  expect(await getRemaining(from('198.51.100.21'))).toBe('299')
  expect(stack.logs.join()).not.toContain(ip)

  const customer = await stack.createCustomer()
  const keyed = await customer.post('/v1/wallet-risk', WALLET, from(ip))
  expect([keyed.status, keyed.headers.get('ratelimit-limit')]).toEqual([200, '10000'])
  expect(await customer.charges()).toEqual([])
})

test('an IPv6 /64 is one caller, and so is an IPv4 address in both its forms', async () => {
  const ips = ['2001:db8:1:1::1', '2001:DB8:1:1:ffff::2', '2001:db8:1:2::1', '192.0.2.7', '::ffff:192.0.2.7']
  const left = []
  for (const ip of ips) left.push(await getRemaining(from(ip)))
  expect(left).toEqual(['299', '298', '299', '299', '298'])
})

test('requests without an address share one count', async () => {
  expect(await getRemaining({ 'x-forwarded-for': '192.0.2.8' })).toBe('299')
  expect(await getRemaining(from('not an address'))).toBe('298')
})

test.each([
  [204, { method: 'OPTIONS' }, {}],
  [405, { method: 'GET' }, {}],
  [401, { method: 'POST', body: '{' }, { authorization: 'Bearer wrong' }],
  [400, { method: 'POST', body: '{}' }, {}],
])('a %i carries CORS and the allowance, and uses none of it', async (status, request, extra) => {
  const response = await fetch(`${stack.url}/v1/link-check`, {
    ...request,
    headers: { ...from('192.0.2.9'), ...extra },
  })
  expect(response.status).toBe(status)
  expect(Object.fromEntries(response.headers)).toMatchObject({
    'access-control-allow-origin': '*',
    'ratelimit-limit': '300',
    'ratelimit-remaining': '300',
    'ratelimit-reset': expect.stringMatching(/^\d+$/),
  })
})

test('only a keyed link check starts a scan, and free scans leave the budget to those who pay', async () => {
  const customer = await stack.createCustomer()
  const check = async (more = {}) => (await customer.post('/v1/link-check', { url: cast.badUrl, ...more })).data
  const anonymous = await stack.post('/v1/link-check', { url: cast.badUrl, scan: true }, from('192.0.2.10'))
  expect(anonymous.data).toMatchObject({ level: 'high', signals: { ioc_corpus: true, safe_browsing: true } })
  expect(await check({ scan: false })).not.toHaveProperty('analysis_id')
  expect(stack.simulator.seen('virustotal')).toEqual([])

  const { poll_endpoint } = await check()
  await eventually(async () => (await stack.post(poll_endpoint)).data.verdict).toBe('malicious')

  const overBudget = await check()
  expect(overBudget).toMatchObject({ level: 'high', degraded: false, scan: 'skipped' })
  expect(overBudget.consulted).toContainEqual(expect.objectContaining({ source: 'virustotal', status: 'skipped' }))
  expect((await customer.check('scan-url', { url: cast.badUrl })).data.status).toBe('pending')
})

test('a link of which nothing is known is never clean', async () => {
  const request = { url: 'https://example.org/', scan: false }
  const keyed = await (await stack.createCustomer()).post('/v1/link-check', request)
  const anonymous = await stack.post('/v1/link-check', request, from('192.0.2.11'))
  expect([keyed.data, anonymous.data]).toMatchObject(Array(2).fill({ outcome: 'unknown', degraded: false }))
})
