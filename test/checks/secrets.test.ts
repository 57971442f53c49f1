import { describe, expect, test } from 'vitest'
import { getFingerprint } from '../../shared/engines/secrets/describe.ts'
import { fakeSecret } from '../../simulator/fake-secrets.ts'
import { useStack } from '../support/use-stack.ts'

const stack = useStack()
const key = fakeSecret('anthropic_key')

describe('secret-scan-text', () => {
  test('a finding gives the place and fingerprint, and the secret goes nowhere', async () => {
    const customer = await stack.createCustomer()
    const content = `\uFEFF# é\r\nKEY=${key}\r\n${fakeSecret('github_pat')} ${fakeSecret('npm_token').slice(0, -2)}00`
    const { data } = await customer.check('secret-scan-text', { content, filename: '.env' }, { 'idempotency-key': 'a' })

    expect(data).toMatchObject({
      found: true,
      degraded: false,
      bytes_scanned: Buffer.byteLength(content),
      findings_count: 2,
      highest_severity: 'CRITICAL',
      severity_counts: { CRITICAL: 1, HIGH: 1, MEDIUM: 0, LOW: 0 },
      bad_checksums: [{ type: 'npm_token', line: 3 }],
    })
    expect(data.findings[0]).toMatchObject({
      type: 'anthropic_key',
      file: '.env',
      line: 2,
      byte_offset: 13,
      length: key.length,
      fingerprint: getFingerprint(key),
      llm_provider: 'anthropic',
    })
    expect(JSON.stringify([data, stack.logs, await customer.charges()])).not.toContain(key.slice(-30))
    expect(stack.simulator.seen()).toEqual([])
  })

  test('a diff names its file, and a fingerprint can be ignored', async () => {
    const customer = await stack.createCustomer()
    const diff = `--- a/app.py\n+++ b/app.py\n@@ -7 +7 @@\n-old\n+${key}\n`
    expect((await customer.check('secret-scan-text', { diff })).data.findings).toMatchObject([
      { file: 'app.py', line: 7 },
    ])
    const { data } = await customer.check('secret-scan-text', { diff, ignore_fingerprints: [getFingerprint(key)] })
    expect(data).toMatchObject({ found: false, ignored_count: 1, highest_severity: null })
  })

  test('min_confidence leaves out what a generic rule found', async () => {
    const customer = await stack.createCustomer()
    const content = `PASSWORD=${key.slice(20, 44)}\n${key}`
    const scan = async (options: object) => (await customer.check('secret-scan-text', { content, ...options })).data
    expect((await scan({})).findings).toMatchObject([{ confidence: 'low' }, { confidence: 'high' }])
    expect(await scan({ min_confidence: 'high' })).toMatchObject({ findings: [{ line: 2 }], ignored_count: 1 })
  })

  test('binary files are named, and where they are most of a diff there is no verdict and no charge', async () => {
    const customer = await stack.createCustomer()
    const scan = async (input: object) => (await customer.check('secret-scan-text', input)).data
    const binary = (name: string) => `diff --git a/${name} b/${name}\nBinary files /dev/null and b/${name} differ\n`
    const text = (line: string) => `diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -0,0 +1 @@\n+${line}\n`
    const unread = { outcome: 'unknown', found: null, degraded: true, unscanned_files: ['deploy.ps1'] }
    expect(await scan({ diff: binary('deploy.ps1') })).toMatchObject(unread)
    expect(await scan({ content: Buffer.from(key, 'utf16le').toString(), filename: 'deploy.ps1' })).toMatchObject(
      unread,
    )

    expect(await scan({ diff: binary('a.png') + text('pass') })).toMatchObject({
      outcome: 'clean',
      unscanned_files: ['a.png'],
      recommendation: expect.stringContaining('not read'),
    })
    expect(await scan({ diff: binary('a.png') + binary('b.png') + text(key) })).toMatchObject({
      outcome: 'flagged',
      degraded: true,
    })
    expect((await customer.charges()).map(({ price }) => price)).toEqual([0, 0, 50_000, 50_000])
  })

  test('thousands of keys under a long path give true counts, short paths and the worst first', async () => {
    const customer = await stack.createCustomer()
    const keys = [
      ...Array.from({ length: 3000 }, (_, n) => fakeSecret('anthropic_key', String(n))),
      fakeSecret('github_pat'),
    ]
    const diff = `+++ b/${'deep/'.repeat(6000)}app.env\n@@ -0,0 +1,3001 @@\n+${keys.join('\n+')}\n`
    const { data } = await customer.check('secret-scan-text', { diff })
    expect(data).toMatchObject({ findings_count: 3001, severity_counts: { CRITICAL: 1, HIGH: 3000 } })
    expect(data.findings[0]).toMatchObject({ type: 'github_pat', confidence: 'high', line: 3001 })
    expect(data.truncated_lists).toEqual([{ path: 'findings', kept: 1000, total: 3001 }])
    expect(data.findings[0].file).toMatch(/^….{503}\/app\.env$/)
  })

  test('the limit counts UTF-8 bytes of text, and refusals come before payment', async () => {
    const customer = await stack.createCustomer()
    const broke = await stack.createCustomer({ credits_usd: 0 })
    expect((await customer.check('secret-scan-text', { content: '\u0001'.repeat(2 ** 20) })).status).toBe(200)
    for (const [body, status, words] of [
      [{ content: `${'é'.repeat(2 ** 19)}a` }, 413, 'content is larger'],
      [{ diff: '+'.repeat(2 ** 20 + 1) }, 413, 'diff is larger'],
      [{ content: 'a', padding: 'a'.repeat(8 * 2 ** 20) }, 413, '8 MiB'],
      [{}, 400, 'one of content and diff'],
      [{ content: '', diff: '' }, 400, 'one of content and diff'],
      [{ content: '', min_confidence: 'medium' }, 400, 'min_confidence'],
      [{ diff: key }, 400, 'diff is not a unified diff'],
      [{ content: '', ignore_fingerprints: [key] }, 400, 'ignore_fingerprints[0]'],
    ] as const) {
      const answer = await broke.check('secret-scan-text', body)
      expect([answer.status, answer.body.error]).toEqual([status, expect.stringContaining(words)])
    }
  })
})

test('stolen machine credentials: no verdict before an import, and every type after it', async () => {
  const customer = await stack.createCustomer()
  const request = { domain: 'https://www.Acme.example/', vendor_domains: ['vendor.example', 'acme.example'] }
  expect((await customer.check('nhi-exposure', request)).status).toBe(500)

  const records = [
    ['ci.acme.example', 'openai_key'],
    ['acme.example', 'mainframe_ticket'],
    ['vendor.example', 'aws_access_key'],
    ['notacme.example', 'groq_key'],
  ].map(([domain, type]) => ({ domain, type, fingerprint: getFingerprint(type) }))
  await stack.admin('corpus/import', { kind: 'machine_credential', source: 'logs', records })

  const all = (await customer.check('nhi-exposure', request)).data
  expect(all).toMatchObject({ domains_checked: 2, found: true, highest_severity: 'CRITICAL', degraded: false })
  expect(all.findings[0]).toMatchObject({ domain: 'vendor.example', preview: 'AKIA', source: 'logs' })
  expect(all.findings.map((finding) => finding.type).sort()).toEqual([
    'aws_access_key',
    'mainframe_ticket',
    'openai_key',
  ])

  expect((await customer.check('llm-credential-exposure', request)).data).toMatchObject({
    providers_affected: ['openai'],
    findings: [{ domain: 'acme.example', host: 'ci.acme.example', llm_provider: 'openai' }],
  })
  const clean = await customer.check('llm-credential-exposure', { domain: 'vendor.example' })
  expect(clean.data).toMatchObject({ found: false, highest_severity: null, providers_affected: [] })
  expect((await customer.check('nhi-exposure', {})).body.error).toContain('domain or vendor_domains')
  expect((await customer.check('nhi-exposure', { vendor_domains: Array(11).fill('a.example') })).body.error).toContain(
    'at most 10',
  )
})
