// However much the corpus holds about a subject, an answer is bounded, and its counts and levels are of the whole.
import { beforeAll, expect, test } from 'vitest'
import { catalogue } from '../../shared/checks/catalogue.ts'
import { getDataSchema } from '../../shared/checks/run-check.ts'
import type { Customer } from '../support/stack.ts'
import { useStack } from '../support/use-stack.ts'

const stack = useStack({ seed: true })
let customer: Customer
beforeAll(async () => {
  customer = await stack.createCustomer({ credits_usd: 1000 })
})

const [domain, email] = ['large-firm.example', 'robin@large-firm.example']
const many = <T>(length: number, make: (index: number) => T) => Array.from({ length }, (_, index) => make(index))

async function load(kind: string, records: object[], source = 'dump') {
  expect(await stack.admin('corpus/import', { kind, source, records })).toMatchObject({ rejected: [] })
}

async function ask(name: string, body: object) {
  const { data } = await customer.check(name, body)
  const [check] = catalogue.filter((one) => one.name === name)
  expect(getDataSchema(check).strict().safeParse(data).error).toBeUndefined()
  expect(JSON.stringify(data).length).toBeLessThan(1_000_000)
  return data
}

const cut = (path: string, kept: number, total: number) => ({
  truncated: true,
  truncated_lists: [{ path, kept, total }],
})

test('100,000 credentials of one domain', async () => {
  const old = { domain, seen_at: '2020-01-01' }
  await load('machine_credential', [{ domain, type: 'jwt_token', fingerprint: 'first', seen_at: '2021-01-01' }])
  await stack.query(
    'CORPUS',
    `WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 99997)
     INSERT INTO machine_credentials (host_key, type, fingerprint, source, seen_at, ingested_at)
     SELECT host_key, type, printf('sha256:%016x', n), source, seen_at, ingested_at
     FROM machine_credentials, numbers WHERE source = 'dump'`,
  )
  await load('machine_credential', [
    { ...old, type: 'aws_access_key', fingerprint: 'worst' },
    { ...old, type: 'groq_something_new', fingerprint: 'model' },
  ])
  await load('victim', [{ domain, group: 'Locker', discovered: '2020-06-01' }])

  const all = await ask('nhi-exposure', { domain })
  expect(all).toMatchObject({
    findings_count: 100_000,
    highest_severity: 'CRITICAL',
    ...cut('findings', 1000, 100_000),
  })
  expect(all.findings[0].type).toBe('aws_access_key')
  const models = await ask('llm-credential-exposure', { domain })
  expect(models).toMatchObject({ findings_count: 1, providers_affected: ['groq'] })
  expect(models.truncated).toBeUndefined()
  expect(await ask('ransomware-risk', { domain })).toMatchObject({ pre_ransomware_ioc_count: 2 })
  expect((await ask('supply-chain', { vendor_domains: [domain] })).results[0].risk_factors.join()).toMatch(
    /100,?000 API keys/,
  )
})

test('the worst of 3,001 sessions is kept, though it is the oldest', async () => {
  const session = { email, session_type: 'cookie', agentic: true }
  await load('session', [{ ...session, domain: 'console.aws.amazon.com' }])
  await load(
    'session',
    many(3000, (index) => ({ ...session, domain: `shop-${index}.example` })),
  )
  for (const check of ['session-risk', 'prompt-injection-breach']) {
    const answer = await ask(check, { email })
    expect(answer).toMatchObject({ session_count: 3001, highest_severity: 'CRITICAL', ...cut('sessions', 1000, 3001) })
  }
  expect(await ask('oauth-watchlist', { email })).toMatchObject({
    stolen_token_count: 3001,
    ...cut('stolen_tokens', 1000, 3001),
  })
})

test('linked identifiers', async () => {
  await load(
    'identity_link',
    many(1200, (index) => ({ email, domains: [`site-${index}.example`] })),
  )
  const answer = await ask('identity-graph', { email })
  expect(answer).toMatchObject({ correlated_identifiers: 1200, truncated: true })
  expect(answer.correlated_domains).toHaveLength(1000)
})

test('chatter keeps its first mention and every source', async () => {
  const cve_id = 'CVE-2098-1000'
  const mention = (index: number) => ({ cve_id, seen_at: '2026-01-01', reference: `https://forum.example/${index}` })
  await load('chatter', many(1200, mention))
  await load('chatter', [{ cve_id, seen_at: '2026-05-01' }], 'latecomer')
  expect(await ask('threat-actor', { action: 'exploit-chatter', cve_id })).toMatchObject({
    chatter_count: 1201,
    chatter_sources: ['dump', 'latecomer'],
    first_seen: '2026-01-01T00:00:00.000Z',
    truncated: true,
  })
})

test('pivots and sweeps count what they leave out', async () => {
  const hosts = many(5100, (index) => ({ value: `host-${index}.${domain}`, malware: 'Swarm' }))
  await load('indicator', hosts.slice(0, 5000))
  await load('indicator', hosts.slice(5000))
  expect(await ask('ioc-pivot', { ioc: hosts[0].value })).toMatchObject({
    related_count: 50,
    related_total: 5099,
    ...cut('related', 50, 5099),
  })
  expect(await ask('asset-intel', { action: 'register', assets: [domain] })).toMatchObject({
    match_count: 5100,
    truncated_assets: [domain],
    ...cut('matches', 5000, 5100),
  })
})
