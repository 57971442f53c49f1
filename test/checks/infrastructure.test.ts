import { describe, expect, test } from 'vitest'
import { cast } from '../../simulator/cast.ts'
import { certSpotter, crtSh, type LoggedCertificate } from '../../simulator/providers/certificate-logs.ts'
import { useStack } from '../support/use-stack.ts'

const stack = useStack({ seed: true })

const ask = async (name: string, body: unknown) => (await stack.createCustomer()).check(name, body)

describe('cert-expiry', () => {
  const logCertificates = (...certificates: LoggedCertificate[]) => {
    for (const log of [crtSh, certSpotter]) stack.simulator.state(log).certificates = certificates
  }
  const certificate = (name: string, daysLeft: number, issuedDaysAgo = 100) => ({
    names: [name],
    daysLeft,
    issuedDaysAgo,
  })
  const askExpiry = (domain = 'heron.example') => ask('cert-expiry', { domain })

  test.each([
    [0, 'CRITICAL'],
    [7, 'CRITICAL'],
    [8, 'HIGH'],
    [14, 'HIGH'],
    [15, 'MEDIUM'],
    [30, 'MEDIUM'],
    [31, 'LOW'],
  ])('%i days left is %s', async (days, level) => {
    logCertificates(certificate('heron.example', days))
    const { data } = await askExpiry('https://www.Heron.example/')
    expect(data).toMatchObject({ domain: 'heron.example', cert_found: true, days_remaining: days, risk_level: level })
    expect(Date.parse(data.expires_at)).toBeGreaterThan(Date.parse(data.issued_at))
  })

  test('the valid certificate issued last counts, and other names do not', async () => {
    logCertificates(
      certificate('heron.example', 200, 150),
      certificate('heron.example', 20, 70),
      certificate('heron.example', 95, -5),
      certificate('mail.heron.example', 89, 1),
      certificate('greyheron.example', 89, 1),
    )
    expect((await askExpiry()).data.days_remaining).toBe(20)
  })

  test("a subdomain is covered by its parent's wildcard", async () => {
    logCertificates(certificate('*.heron.example', 40))
    expect((await askExpiry('shop.heron.example')).data.days_remaining).toBe(40)
  })

  test('"all expired" and "never logged" are told apart', async () => {
    logCertificates(certificate('heron.example', -3))
    const nulls = { days_remaining: null, expires_at: null, issued_at: null, degraded: false }
    expect((await askExpiry()).data).toMatchObject({ ...nulls, cert_found: true, risk_level: 'CRITICAL' })
    expect((await askExpiry('ron.example')).data).toMatchObject({
      ...nulls,
      cert_found: false,
      risk_level: null,
      outcome: 'unknown',
    })
  })

  test('every page of Cert Spotter is read, and a lagging crt.sh is not asked', async () => {
    logCertificates(...Array(120).fill(certificate('heron.example', 5)), certificate('heron.example', 80, 10))
    stack.simulator.state(crtSh).certificates = [certificate('heron.example', 5)]
    const { data } = await askExpiry()
    expect(data).toMatchObject({ days_remaining: 80, degraded: false, consulted: [{ source: 'certspotter' }] })
    expect(stack.simulator.seen('crtsh')).toEqual([])
  })

  test('a certificate for www. alone is found by Cert Spotter', async () => {
    logCertificates(certificate('www.heron.example', 5))
    expect((await askExpiry()).data).toMatchObject({ days_remaining: 5, degraded: false })
  })

  test.each([
    [[80], 'clean', false],
    [[5], 'flagged', true],
    [[-3], 'flagged', true],
    [[], 'unknown', true],
  ])('from crt.sh alone, %j days left is %s', async (days, outcome, degraded) => {
    logCertificates(...days.map((left) => certificate('heron.example', left)))
    stack.simulator.fail('certspotter', '429')
    const { data } = await askExpiry()
    expect(data).toMatchObject({ outcome, degraded })
    expect(data.recommendation.includes('may lag')).toBe(degraded)
    expect(data.consulted).toMatchObject([
      { source: 'crtsh', status: degraded ? 'stale' : 'ok' },
      { source: 'certspotter', status: 'rate_limited' },
    ])
  })

  test('a list that crt.sh has cut short is no verdict', async () => {
    const times = { not_before: '2020-01-01T00:00:00', not_after: '2020-04-01T00:00:00' }
    stack.simulator.fail('certspotter', '500')
    stack.simulator.fail('crtsh', { status: 200, body: Array(10_000).fill({ name_value: 'heron.example', ...times }) })
    expect(await askExpiry()).toMatchObject({ status: 502, body: { error: expect.stringContaining('short') } })
  })

  test.each([
    [4, 2, /short-lived by design.*normal/],
    [0, 6, /short-lived by design.*should have been renewed/],
    [25, 20, /short-lived by design.*normal/],
    [4, 86, /^Renew the certificate now/],
  ])('the advice with %i days left after %i matches %s', async (left, age, advice) => {
    logCertificates(certificate('heron.example', left, age))
    expect((await askExpiry()).data.recommendation).toMatch(advice)
  })

  test('Cert Spotter alone cannot show that nothing was ever logged', async () => {
    logCertificates()
    stack.simulator.fail('crtsh', '429')
    const { status, headers, body } = await askExpiry()
    expect([status, headers.get('retry-after')]).toEqual([502, '7'])
    expect(body.error).toContain('cannot tell')
  })
})

describe('ip-intel', () => {
  test.each([
    [{ ip: '203.0.113[.]9' }, cast.badIp],
    [{ ip: '203.0.113.9:443', domain: 'not a domain' }, cast.badIp],
    [{ ip: '[2001:DB8:bad:0::1]' }, '2001:db8:bad::1'],
    [{ domain: 'hxxps://cdn.bad[.]example/x', ip: '' }, 'cdn.bad.example'],
  ])('%j is a corpus hit, and VirusTotal is not asked', async (body, queried) => {
    const { data } = await ask('ip-intel', body)
    expect(data).toMatchObject({ queried, found: true, source: 'service_ioc_corpus', malicious_votes: 1 })
    expect(data).toMatchObject({ reputation: null, suspicious_votes: null, resolutions: [], degraded: false })
    expect(stack.simulator.seen('virustotal')).toEqual([])
  })

  test("VirusTotal's report is cached, while the corpus is read live", async () => {
    const { data } = await ask('ip-intel', { ip: cast.scannedIp })
    expect(data).toMatchObject({ query_type: 'ip', found: true, reputation: -20, malicious_votes: 4, country: 'NL' })
    expect(data.resolutions[0]).toEqual({ date: expect.stringMatching(/Z$/), hostname: 'files.scanned.example' })
    expect(data).not.toHaveProperty('source')

    expect((await ask('ip-intel', { ip: cast.scannedIp })).data.resolutions).toEqual(data.resolutions)
    expect(stack.simulator.seen('virustotal')).toHaveLength(2)

    await stack.admin('corpus/import', { kind: 'indicator', source: 'new', records: [{ value: cast.scannedIp }] })
    expect((await ask('ip-intel', { ip: cast.scannedIp })).data.source).toBe('service_ioc_corpus')
  })

  test('a domain has addresses as its resolutions, and no owner or country', async () => {
    const { data } = await ask('ip-intel', { domain: `www.${cast.cleanDomain}` })
    expect(data.resolutions).toEqual([{ date: expect.any(String), ip_address: '192.0.2.20' }])
    expect([data.query_type, data.as_owner, data.country]).toEqual(['domain', undefined, undefined])
  })

  test('what VirusTotal has never seen has no votes, not zero votes', async () => {
    const { data } = await ask('ip-intel', { domain: 'unseen.example' })
    expect(data).toMatchObject({ found: false, reputation: null, malicious_votes: null, suspicious_votes: null })
    expect(data.outcome).toBe('unknown')
  })

  test.each([
    ['192.0.2.101', undefined],
    ['192.0.2.102', { malicious: 0, suspicious: 0, harmless: 0, undetected: 0, timeout: 3 }],
  ])('%s, which no engine has judged, is not clean', async (ip, last_analysis_stats) => {
    stack.simulator.serve('www.virustotal.com/', ({ url }) =>
      Response.json({
        data: url.endsWith('/resolutions') ? [] : { attributes: { reputation: 0, last_analysis_stats } },
      }),
    )
    expect((await ask('ip-intel', { ip })).data).toMatchObject({
      found: true,
      malicious_votes: null,
      outcome: 'unknown',
    })
  })

  test('losing the passive DNS half is an error, and is not cached', async () => {
    stack.simulator.fail('virustotal', '500', { times: 1, when: ({ url }) => url.pathname.endsWith('/resolutions') })
    expect((await ask('ip-intel', { domain: cast.exposedDomain })).status).toBe(502)
    expect((await ask('ip-intel', { domain: cast.exposedDomain })).data.resolutions).toHaveLength(2)
  })

  test.each([
    [{}, 'domain or ip is required.'],
    [{ domain: null, ip: ' ' }, 'domain or ip is required.'],
    [{ ip: '203.0.113' }, 'ip is not an IPv4 or IPv6 address.'],
    [{ domain: 7 }, 'domain must be a string.'],
  ])('%j is refused', async (body, error) => {
    expect(await ask('ip-intel', body)).toMatchObject({ status: 400, body: { error } })
  })
})
