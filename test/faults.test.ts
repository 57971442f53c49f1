// Every check against every fault of each of its sources. The table comes from the catalogue, so a new check joins it.

import { afterAll, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { catalogue } from '../shared/checks/catalogue.ts'
import type { Check, Requirement } from '../shared/checks/check.ts'
import { getDataSchema, getFailures } from '../shared/checks/run-check.ts'
import { isCorpusPart, type Source } from '../shared/verdicts/sources.ts'
import { cast } from '../simulator/cast.ts'
import { FAULTS, type Fault } from '../simulator/faults.ts'
import { startTcpResolver } from '../simulator/tcp-resolver.ts'
import { findDisagreements } from './support/agreement.ts'
import type { Answer, Customer } from './support/stack.ts'
import { useStack } from './support/use-stack.ts'

type Role = keyof Check['sources']

interface Row {
  check: Check
  role: Role
  /** All of these fail together, because any one of them would do. */
  sources: Source[]
  body: unknown
}

/** Where a check's example does not lean on one of its sources, by `check source`: a request that does. */
const exceptions: Record<string, Partial<Row>> = {
  'wallet-risk tonapi': { body: { address: `0:${'ba'.repeat(32)}` } },
  'threat-actor attack': { body: { actor: 'Nobody Known' }, role: 'essential' },
  'threat-actor indicators': { body: { actor: cast.actor } },
  'asset-intel indicators': { body: { action: 'sweep', assets: ['203.0.113.0/24'] }, role: 'essential' },
}

const rows: Row[] = catalogue.flatMap((check) =>
  (Object.entries(check.sources) as [Role, Requirement[]][]).flatMap(([role, requirements]) =>
    requirements.map((requirement) => ({
      check,
      role,
      sources: [requirement].flat(),
      body: check.example,
      ...exceptions[`${check.name} ${requirement}`],
    })),
  ),
)

const resolver = await startTcpResolver()
beforeEach(() => void resolver.reset())
afterAll(() => resolver.stop())

// With the MCP registry's list loaded, its search would never be asked.
const settings = { PROVIDER_TIMEOUT_MS: '2500', DNS_TCP: resolver.address, DISABLED_FEEDS: 'mcp-registry' }
const stack = useStack({ seed: true, settings })
const customers = new Map<Check, Customer>()

async function openAccounts(checks: readonly Check[]): Promise<void> {
  for (const check of checks) customers.set(check, await stack.createCustomer({ credits_usd: 1000 }))
}

beforeAll(() => openAccounts(catalogue))

/** DNS is lost only when the TCP resolver hangs up too, so that the sweep meets the fault over HTTPS. */
function fail(sources: Source[], fault: Fault): void {
  for (const source of sources) stack.simulator.fail(source, fault)
  if (sources.includes('dns')) resolver.behaviour.repliesPerConnection = 0
}

function send(check: Check, body: unknown = check.example): Promise<Answer> {
  return (customers.get(check) as Customer).check(check.name, body, { 'cache-control': 'no-cache' })
}

async function expectPrescribedAnswer(row: Row, errorStatus: number, throttled = false) {
  const { check, role, sources } = row
  const { status, headers, body, data } = await send(check, row.body)
  const ledger = await stack.query(
    'ACCOUNTS',
    'SELECT price, event FROM ledger WHERE id = ?',
    headers.get('x-request-id'),
  )
  const soft = (value: unknown) => expect.soft(value, `${check.name} (${role}): ${JSON.stringify(body).slice(0, 700)}`)

  if (status !== 200) {
    const { essential = [], restsOn = [] } = check.sources
    soft(role === 'essential' || (role === 'restsOn' && essential.length + restsOn.length === 1)).toBe(true)
    soft(status).toBe(throttled && getFailures(check).includes(429) ? 429 : errorStatus)
    soft(body.error).toMatch(/retry (may|cannot) help/i)
    soft(headers.has('retry-after')).toBe(throttled)
    soft(ledger).toEqual([])
    return
  }

  soft(role).not.toBe('essential')
  soft(getDataSchema(check).safeParse(data).error).toBeUndefined()
  soft(data.consulted.some((line) => sources.includes(line.source) && line.status !== 'ok')).toBe(true)
  soft(data.degraded).toBe(role === 'restsOn')
  soft(findDisagreements(data)).toEqual([])
  if (check.findings) soft(check.findings(data).length > 0).toBe(data.outcome === 'flagged')
  if (role === 'restsOn') {
    soft(data.outcome).not.toBe('clean')
    soft(
      [data.risk_level, data.highest_risk, data.probability_tier].filter((level) => /^(LOW|CLEAN)$/.test(level)),
    ).toEqual([])
  }
  const hasCompleteItem = data.results?.some((item) => item.degraded === false)
  // What a scan sells is the scanner's work, so a finding without it is free.
  const isVerdict = data.status !== 'failed' && (!data.degraded || data.outcome === 'flagged' || hasCompleteItem)
  soft(ledger.map(({ price }) => price)).toEqual([isVerdict ? check.price : 0])
}

test('with nothing failing, every example is a complete, charged verdict that fits its schema', async () => {
  for (const check of catalogue) {
    const { status, body, headers } = await send(check)
    const soft = (value: unknown) => expect.soft(value, `${check.name}: ${JSON.stringify(body).slice(0, 700)}`)
    soft([status, body.data?.degraded]).toEqual([200, false])
    soft(findDisagreements(body.data)).toEqual([])
    soft(getDataSchema(check).safeParse(body.data).error).toBeUndefined()
    soft(Number(headers.get('x-rs-charged-usd')) * 1e6).toBeCloseTo(check.price)
  }
})

const groupBySource = (list: Row[]) => [...Map.groupBy(list, ({ sources }) => sources.join(' and '))]
const corpusRows = rows.filter(({ sources }) => sources.every(isCorpusPart))

const ok = (body: unknown) => ({ status: 200, body })
const notFound = (body: unknown) => ({ status: 404, body })
const error = 'Something went wrong'

/** Replies that look like an answer and affirm nothing. Every source gets these, and some get their own as well. */
const hollowReplies = [notFound('<html><title>404 Not Found</title></html>'), ok({ status: 'error' })]
const ownHollowReplies: Partial<Record<Source, typeof hollowReplies>> = {
  hibp: [notFound({ statusCode: 404, message: 'Resource not found' })],
  hudsonrock: [
    ok({ error, stealers: [], total: 0 }),
    ok({ success: false, stealers: [], total: 0 }),
    ok({ message: 'Rate limit exceeded', stealers: [], total: 0 }),
    ok({ stealers: [], total_user_services: 41, total: 234, employees: 'Not Found' }),
  ],
  tonapi: [ok({ status: 'ok' }), ok({ error, status: 'nonexist' })],
  goplus: [ok({ code: 1, message: 'OK' }), ok({ code: 1, result: { sanctioned: '0', nft_proxy: 0 } })],
  osv: [ok({ results: [{ error: { code: 13, message: error } }] }), ok({ results: [{ code: 13 }] })],
  virustotal: [notFound({ message: 'no route matched' })],
  dns: [ok({ Status: 0, TC: true })],
  nvd: [ok({ totalResults: 3, vulnerabilities: [] })],
  github: [ok({ total_count: 3, incomplete_results: false, items: [] })],
  'github-repositories': [ok({ total_count: 3, incomplete_results: false, items: [] })],
  npm: [ok({ total: 3, objects: [] })],
  pypi: [ok({ info: {} })],
  dockerhub: [ok({ count: 3, results: [] })],
  postman: [ok({ error: { name: 'serverError' }, data: [] })],
}

describe.each(groupBySource(rows.filter((row) => !corpusRows.includes(row))))('%s', (_name, group) => {
  const { sources } = group[0]
  const own = sources.flatMap((source) => ownHollowReplies[source] ?? [])
  test.each([...FAULTS, ...hollowReplies, ...own])('%j', async (fault) => {
    // One account would meet the bound on free work at the providers that still answer.
    await openAccounts(group.map(({ check }) => check))
    fail(sources, fault)
    await Promise.all(group.map((row) => expectPrescribedAnswer(row, 502, fault === '429')))
  })
})

test.each(groupBySource(corpusRows))('%s never loaded', async (part, group) => {
  const rename = (from: string, to: string) =>
    stack.query('CORPUS', 'UPDATE loads SET part = ? WHERE part = ?', to, from)
  await rename(part, 'hidden')
  await Promise.all(group.map((row) => expectPrescribedAnswer(row, 500))).finally(() => rename('hidden', part))
})

const domain = 'quiet-firm.example'
const [evm, ton] = [`0x${'c1'.repeat(20)}`, `0:${'c1'.repeat(32)}`]
const file = 'https://downloads.example.org/notes.txt'

/** A finding would hide a false "clean". These find nothing; by `check source`, or else by check. */
const quietRequests: Record<string, object> = {
  'oauth-watchlist': { email: cast.cleanEmail },
  'bulk-identity-risk': { targets: [{ domain }] },
  'supply-chain': { vendor_domains: [domain] },
  'dependency-risk': { packages: ['example-tidy'] },
  'wallet-risk tonapi': { address: ton },
  'wallet-screen-batch': { addresses: [evm] },
  'wallet-screen-batch tonapi': { addresses: [ton] },
  'campaign-scan': { emails: [cast.cleanEmail] },
  'campaign-scan indicators': { domains: [domain] },
  'campaign-scan webrisk': { domains: [domain] },
  'campaign-scan ofac': { wallets: [evm] },
  'campaign-scan goplus': { wallets: [evm] },
  'campaign-scan tonapi': { wallets: [ton] },
  'campaign-scan twilio': { phones: [cast.cleanPhone] },
  'campaign-scan virustotal': { file_urls: [file] },
  'threat-actor': { action: 'exploit-chatter', cve_id: 'CVE-1999-9999' },
  'threat-actor attack': { actor: 'Nobody Known' },
  'tech-stack-cve': { tech_stack: ['SQLite'] },
  'bulk-ioc': { iocs: [domain] },
  'scamkit-match': { fingerprint_id: `kit_${'0'.repeat(64)}` },
}
const anyQuiet = {
  domain,
  ioc: domain,
  address: evm,
  contract_address: evm,
  url: file,
  file_url: file,
  cve_id: 'CVE-1999-9999',
  package_name: '@example/forecast-mcp',
}

test('outcome, level and advice also agree where nothing is found', async () => {
  const email = cast.cleanEmail
  const quiet = { ...anyQuiet, email, phone: cast.cleanPhone, content: 'Nothing here.', html: '<p>Hello.</p>' }
  for (const check of catalogue) {
    const { status, data } = await send(check, quietRequests[check.name] ?? { ...(check.example as object), ...quiet })
    expect.soft([check.name, status, findDisagreements(data ?? {})]).toEqual([check.name, 200, []])
  }
})

async function expectNoVerdict({ check, sources }: Row) {
  const request = quietRequests[`${check.name} ${sources}`] ?? quietRequests[check.name] ?? anyQuiet
  const { status, headers, body, data } = await send(check, request)
  const soft = (value: unknown) => expect.soft(value, `${check.name}: ${JSON.stringify(body).slice(0, 700)}`)
  if (status !== 200) return soft(status).toBeGreaterThanOrEqual(500)
  soft([data.degraded, data.outcome, headers.get('x-rs-charged-usd')]).toEqual([true, 'unknown', '0.00'])
  soft(findDisagreements(data)).toEqual([])
  soft(JSON.stringify(data)).not.toMatch(/"(LOW|CLEAN|NO_FINDINGS|A)"|"(found|matched)":false|[^s]_score":0[,}]/)
}

/** An essential provider's loss is always an error, but a feed can also be stale. A sweep's subjects are the account's. */
const decisiveRows = rows.filter(
  ({ check, role, sources }) =>
    role === 'restsOn' ||
    (role === 'essential' && check.name !== 'asset-intel' && /^(indicators|victims|attack)$/.test(`${sources}`)),
)

test.each(groupBySource(decisiveRows))('without %s, finding nothing is unknown and free', async (source, group) => {
  if (!corpusRows.includes(group[0])) {
    fail(group[0].sources, '500')
    await Promise.all(group.map(expectNoVerdict))
    return
  }
  const change = (sql: string) => stack.query('CORPUS', `UPDATE loads SET ${sql}`, source)
  await change('stale_at = -coalesce(stale_at, 1) WHERE part = ?')
  await Promise.all(group.map(expectNoVerdict))
  await change(`stale_at = nullif(-stale_at, 1), part = 'hidden' WHERE part = ?`)
  await Promise.all(group.map(expectNoVerdict))
  await change(`part = ? WHERE part = 'hidden'`)
})

test('an unreadable corpus is never clean', async () => {
  await stack.query('CORPUS', 'ALTER TABLE loads RENAME TO hidden')
  const dependent = corpusRows.filter(({ role }) => role !== 'enrichedBy')
  for (const { check, body } of dependent) {
    const { status, data } = await send(check, body)
    expect.soft(status === 200 ? data.degraded : status === 500, check.name).toBe(true)
  }
  await stack.query('CORPUS', 'ALTER TABLE hidden RENAME TO loads')
})
