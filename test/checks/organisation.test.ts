import { beforeEach, expect, test } from 'vitest'
import { cast } from '../../simulator/cast.ts'
import type { Customer } from '../support/stack.ts'
import { useStack } from '../support/use-stack.ts'

const stack = useStack({ seed: true, settings: { PROVIDER_TIMEOUT_MS: '4000' } })
const exposed = { domain: cast.exposedDomain }
const quiet = { domain: 'quiet-firm.example' }
const sum = (numbers: number[]) => numbers.reduce((total, one) => total + one, 0)

let customer: Customer
beforeEach(async () => {
  customer = await stack.createCustomer()
})
const check = async (name: string, body: object) => (await customer.check(name, body)).data

test('every point of a score is a named factor, and belongs to one dimension', async () => {
  const data = await check('identity-risk-score', exposed)
  expect(data).toMatchObject({ risk_level: 'CRITICAL', grade: 'F', max_score: 100, degraded: false })
  expect(data.dimension_scores).toMatchObject({ ransomware_victim: 30, cve_exposure: 0 })
  expect(sum(data.factors.map((factor) => factor.weight))).toBe(data.risk_score)
  expect(sum(Object.values(data.dimension_scores))).toBe(data.risk_score)
  expect(data.risk_factors[0]).toMatch(/ExampleLocker listed example\.com .*\(\+30\)$/)

  const target = await check('target-risk', exposed)
  expect(sum(target.signals.map((signal) => signal.weight))).toBe(target.target_risk_score)
  expect(target.signals.map(({ signal }) => signal).sort()).toEqual([
    'breach_history',
    'corpus_lookalikes',
    'corpus_mention',
    'ransomware_listing',
    'stealer_hits',
  ])
})

test("a quiet domain scores 0, whatever the size of the providers' databases", async () => {
  expect(await check('identity-risk-score', quiet)).toMatchObject({
    risk_score: 0,
    grade: 'A',
    risk_level: 'LOW',
    outcome: 'clean',
  })
})

test('a signal counts only for the subject that it concerns', async () => {
  const records = ['pineapple-shop.example', 'https://github.com/someone/malware'].map((value) => ({ value }))
  await stack.admin('corpus/import', { kind: 'indicator', source: 'others', records })
  const signals = async (domain: string) => (await check('target-risk', { domain })).signals.map(({ signal }) => signal)
  expect(await signals('apache.org')).toEqual(['exploited_products'])
  for (const domain of ['apache.github.io', 'apple.example', 'github.com', 'notexample.com'])
    expect(await signals(domain)).toEqual([])
})

test('with a source down, findings stay and nothing reads as reassuring', async () => {
  stack.simulator.fail('hudsonrock', '500')
  expect(await check('identity-risk-score', exposed)).toMatchObject({
    degraded: true,
    risk_level: 'HIGH',
    dimension_scores: { infostealer_density: null, ransomware_victim: 30 },
  })
  expect(await check('identity-risk-score', quiet)).toMatchObject({
    risk_score: null,
    grade: null,
    risk_level: 'UNKNOWN',
  })
  expect(await check('target-risk', quiet)).toMatchObject({ target_risk_score: null, probability_tier: 'UNKNOWN' })
  expect(await check('supply-chain', { vendor_domains: [quiet.domain] })).toMatchObject({
    highest_risk: 'UNKNOWN',
    results: [{ infostealer_found: null, dark_web_score: null, breach_count: 0 }],
  })
  expect((await customer.charges()).map((row) => row.price)).toEqual([350_000, 0, 0, 0])
  expect((await customer.info()).calls_this_month).toBe(1)
})

test('supply-chain takes domains and emails, and puts the worst first', async () => {
  const data = await check('supply-chain', {
    vendor_domains: [quiet.domain, 'www.example.com'],
    vendor_emails: [cast.exposedEmail],
  })
  expect(data).toMatchObject({ domains_checked: 2, highest_risk: 'CRITICAL', critical_vendors: [cast.exposedDomain] })
  expect(data.results).toMatchObject([
    { breach_names: ['ExampleShop'], breached_accounts: 1_200_000, infostealer_found: true, infostealer_count: 234 },
    { risk_level: 'CLEAN', dark_web_score: 0, infostealer_found: false },
  ])
})

test.each([
  ['supply-chain', {}, /vendor_domains or vendor_emails/],
  [
    'supply-chain',
    { vendor_domains: Array.from({ length: 10 }, (_, n) => `v${n}.example`), vendor_emails: ['a@b.example'] },
    /at most 10/,
  ],
  ['supply-chain', { vendor_emails: [7] }, /vendor_emails\[0\] must be a string/],
  ['bulk-identity-risk', { targets: Array(11).fill(quiet) }, /targets may hold at most 10/],
  [
    'bulk-identity-risk',
    { targets: [{ ...quiet, agents: Array(6).fill('a@b.example') }] },
    /targets\[0\]\.agents may hold at most 5/,
  ],
])('%s names what is wrong with a request', async (name, body, cause) => {
  expect((await customer.check(name, body)).body.error).toMatch(cause)
})

test('one slow target does not starve the others in a batch', async () => {
  for (const source of ['hudsonrock', 'hibp', 'hibp-catalogue']) {
    stack.simulator.fail(source, 'timeout', { when: ({ url }) => url.href.includes('slow.example') })
  }
  const targets = [
    { domain: 'slow.example', agents: ['a@slow.example'] },
    { ...quiet, agents: [cast.exposedEmail, cast.cleanEmail] },
    exposed,
  ]
  expect(await check('bulk-identity-risk', { targets })).toMatchObject({
    degraded: true,
    queried: 3,
    critical_count: 2,
    results: [
      { domain_risk: 'UNKNOWN', domain_score: null, highest_agent_risk: 'UNKNOWN', degraded: true },
      {
        domain_risk: 'LOW',
        agent_count: 2,
        highest_agent_risk: 'CRITICAL',
        agents: [{ grade: 'F' }, { risk_score: 0 }],
      },
      { domain_risk: 'CRITICAL', highest_agent_risk: null, degraded: false },
    ],
  })
})

test('ransomware-risk counts only what was stolen before the listing', async () => {
  // Three sessions, one key and fourteen employees are older than the listing; one session and one key are newer.
  expect(await check('ransomware-risk', exposed)).toMatchObject({
    on_victim_list: true,
    victim_groups: ['ExampleLocker'],
    pre_ransomware_ioc_count: 18,
    risk_level: 'CRITICAL',
  })
  expect(await check('ransomware-risk', quiet)).toMatchObject({
    on_victim_list: false,
    first_seen: null,
    risk_level: 'LOW',
  })
})

test('with Hudson Rock down, an earlier theft is not ruled out', async () => {
  const records = [{ domain: 'listed.example', group: 'ExampleLocker', discovered: '2020-01-01' }]
  await stack.admin('corpus/import', { kind: 'victim', source: 'others', records })
  const count = async (domain: string) => (await check('ransomware-risk', { domain })).pre_ransomware_ioc_count
  expect(await count('listed.example')).toBe(0)
  stack.simulator.fail('hudsonrock', '500')
  expect([await count('listed.example'), await count(cast.exposedDomain)]).toEqual([null, 4])
})

test('cve-identity-risk weighs the CVE and the organisation', async () => {
  const both = await check('cve-identity-risk', { ...exposed, cve_id: cast.exploitedCve.toLowerCase() })
  expect(both).toMatchObject({
    cve_id: cast.exploitedCve,
    in_kev: true,
    ransomware_linked: true,
    on_ransomware_victim_list: true,
    risk_level: 'CRITICAL',
  })
  expect(await check('cve-identity-risk', { ...quiet, cve_id: 'CVE-1999-9999' })).toMatchObject({
    risk_score: 0,
    in_kev: false,
    epss_score: null,
  })
})

test('a stale list still counts its hits, and its misses are no verdict', async () => {
  await stack.query('CORPUS', `UPDATE loads SET stale_at = 1 WHERE part = 'victims'`)
  expect(await check('ransomware-risk', exposed)).toMatchObject({ on_victim_list: true, degraded: true })
  expect(await check('ransomware-risk', quiet)).toMatchObject({ on_victim_list: null, risk_level: 'UNKNOWN' })
  expect((await check('identity-risk-score', quiet)).dimension_scores.ransomware_victim).toBeNull()
})
