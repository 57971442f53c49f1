import { describe, expect, test } from 'vitest'
import { DAY, toIso } from '../platform/time.ts'
import { catalogue } from './catalogue.ts'
import { advise, byRank } from './finding.ts'
import { toLookalikeFinding } from './infrastructure/domain/finding.ts'

const ago = (days: number) => toIso(Date.now() - days * DAY)
const find = (check: string, data: object) =>
  catalogue.find(({ name }) => name === check)?.findings?.(data as never) ?? []
const breach = (name: string, breach_date: string, ...data_classes: string[]) => ({ name, breach_date, data_classes })
const session = { domain: 'forum.example', session_type: 'cookie', cookie_name: 'sid', severity: 'LOW' }

test('a check that can be watched says what its findings are', () => {
  expect(catalogue.filter(({ watch, findings }) => watch && !findings)).toEqual([])
})

test('a session stolen last week, even of an unknown service, ranks above a breach of passwords from 2012', () => {
  const old = find('breach', { breaches: [breach('Old', '2012-07-01', 'Passwords')] })
  const fresh = find('session-risk', { sessions: [{ ...session, seen_at: ago(7), ingested_at: ago(1) }] })
  expect([...old, ...fresh].sort(byRank).map(({ severity }) => severity)).toEqual(['HIGH', 'LOW'])
})

test.each([
  [ago(30), ['Passwords'], 'HIGH', /^Change the password/],
  [ago(30), ['Credit cards'], 'HIGH', /^Have the exposed card/],
  [ago(30), ['Partial credit card data', 'Password strengths'], 'MEDIUM', /^Expect phishing/],
  [ago(800), ['Passport numbers'], 'MEDIUM', /^Freeze/],
  [ago(800), ['Names'], 'LOW', /^Expect phishing/],
  ['', [], 'MEDIUM', /does not say what leaked/],
])('a breach is rated by its age and by what was taken: %#', (date, taken, severity, action) => {
  expect(find('breach', { breaches: [breach('Shop', date, ...taken)] })).toMatchObject([
    { key: 'shop', severity, action: expect.stringMatching(action) },
  ])
})

test('advice says each thing once, the most urgent first', () => {
  const breaches = [
    breach('A', ago(900), 'Passwords'),
    breach('B', ago(9), 'Credit cards'),
    breach('C', '', 'Passwords'),
  ]
  expect(advise(find('breach', { breaches })).recommendation).toMatch(/^Have [^.]+\. Change [^.]+\. Turn on [^.]+\.$/)
})

test('further logs of an infection add no finding, and a later infection of the device does', () => {
  const log = (days: number) => ({ computer_name: 'PC', operating_system: 'Windows', date_compromised: ago(days) })
  const getKeys = (...days: number[]) => find('infostealer', { stealers: days.map(log) }).map(({ key }) => key)
  expect(getKeys(390, 400, 410)).toEqual(getKeys(400))
  expect(getKeys(3, 400)).toEqual([expect.any(String), ...getKeys(400)])
})

test('a certificate keeps its key and evidence as its end draws near', () => {
  const at = (days_remaining: number, risk_level: string) =>
    find('cert-expiry', { expires_at: '2030-01-31T00:00:00Z', days_remaining, risk_level, recommendation: 'Renew.' })
  expect(at(3, 'CRITICAL')).toEqual([{ ...at(20, 'MEDIUM')[0], severity: 'CRITICAL' }])
})

test('a secret in two files is one finding, the same in either order', () => {
  const findings = ['a.env', 'b.env'].map((file) => ({ file, fingerprint: 'f', severity: 'HIGH' }))
  expect(find('secret-scan', { findings })).toHaveLength(1)
  expect(find('secret-scan', { findings: findings.toReversed() })).toEqual(find('secret-scan', { findings }))
})

test('an answer that was stored without the newer fields still has its findings', () => {
  expect(find('session-risk', { sessions: [{ ...session, ingested_at: ago(400) }] })).toMatchObject([
    { severity: 'MEDIUM' },
  ])
  const vendor = { domain: 'example.com', risk_level: 'HIGH', risk_factors: ['Listed. (+30)'], recommendation: 'Ask.' }
  expect(find('supply-chain', { results: [vendor] })).toMatchObject([{ severity: 'HIGH', action: 'Ask.' }])
})

describe('a lookalike', () => {
  const name = { domain: 'examp1e.com', technique: 'homoglyph', resolves: true }

  test.each([
    [{}, undefined, 'LOW', 'dns'],
    [{ registration_age_days: 900, cert_recent: true }, undefined, 'LOW', 'dns'],
    [{ registration_age_days: 3 }, undefined, 'MEDIUM', 'dns'],
    [{ registration_age_days: 3, cert_recent: true }, undefined, 'HIGH', 'dns'],
    [{ gsb_flagged: true }, undefined, 'CRITICAL', 'dns'],
    [{ technique: 'corpus', resolves: null, in_corpus: true }, undefined, 'HIGH', 'corpus'],
    [{ resolves: null }, 'ct', 'MEDIUM', 'ct'],
  ] as const)('with %o, seen in %s, is %s', (known, seenIn, severity, seen_in) => {
    const { domain } = name
    const finding = toLookalikeFinding({ ...name, ...known }, seenIn)
    expect(finding).toMatchObject({ key: domain, severity, evidence: { domain, seen_in } })
    expect(/take it down/.test(finding.action)).toBe('gsb_flagged' in known || 'in_corpus' in known)
  })

  test('is the same finding a day older', () => {
    const aged = (registration_age_days: number) => toLookalikeFinding({ ...name, registration_age_days })
    expect(aged(4)).toEqual(aged(3))
  })
})
