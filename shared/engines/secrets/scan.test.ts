import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { expandExample, fakeSecret } from '../../../simulator/fake-secrets.ts'
import { describeType, getFingerprint } from './describe.ts'
import { classifyToken, scanText } from './scan.ts'

const token = fakeSecret('github_pat')
const types = (text: string) => scanText(text).secrets.map((match) => match.type)

test('the line and byte offset are right after a BOM, CRLF and any non-ASCII text', async () => {
  const lines = fc.array(fc.string({ unit: fc.constantFrom('é', '漢', '😀', 'a', ' ', '\t') }))
  const property = fc.property(
    fc.constantFrom('', '\uFEFF'),
    lines,
    fc.constantFrom('\n', '\r\n'),
    (bom, before, eol) => {
      const text = `${bom}${before.map((line) => line + eol).join('')}ключ ${token}${eol}ü ${token}`
      const { secrets } = scanText(text)
      expect(secrets.map((match) => match.line)).toEqual([before.length + 1, before.length + 2])
      for (const { byteOffset, length } of secrets)
        expect(Buffer.from(text).toString('utf8', byteOffset, byteOffset + length)).toBe(token)
    },
  )
  await fc.assert(property, { seed: 1 })
})

test.each(['ghp_{a30}{crc62}', 'npm_{a30}{crc62}', 'glsa_{a32}_{crcHex}', 'glpat-{u40}.01.14{crc36}', '{age}'])(
  'one changed character in %s makes it a bad checksum, and no finding',
  (template) => {
    const { secret } = expandExample(template, '')
    const { secrets, badChecksums } = scanText(
      secret.slice(0, 20) + (secret[20] === 'Q' ? 'P' : 'Q') + secret.slice(21),
    )
    expect(secrets).toEqual([])
    expect(badChecksums).toHaveLength(1)
  },
)

test('lockfile hashes, documentation keys, placeholders and UUIDs are no findings', () => {
  const harmless = [
    readFileSync(new URL('../../../package-lock.json', import.meta.url), 'utf8'),
    ['AKIA', 'IOSFODNN7', 'EXAMPLE'].join(''),
    `aws_secret_access_key = ${['wJalrXUtnFEMI', 'K7MDENG', 'bPxRfiCYEXAMPLEKEY'].join('/')}`,
    ['sk_test_', '4eC39HqLyjW', 'DarjtT1zdp7dc'].join(''),
    `sk-proj-${'your-key-goes-here-'.repeat(3)}`,
    `sk_live_${'abcdefghijklmnopqrstuvwxyz'}`,
    `HEROKU_APP_ID=${randomUUID()} key: ${randomUUID()} token=${randomUUID()} idempotency_key: ${randomUUID()}`,
    'const vercelToken = readTokenFromEnvironment()',
    ['postgres://app', 'mysecretpassword@db.corp.example'].join(':'),
    expandExample('{begin}\n{b64}\n...\n{end}', '').secret,
    `task-${fakeSecret('llm_api_key').slice(3)}`,
  ]
  for (const text of harmless) expect(types(text), text.slice(0, 80)).toEqual([])
})

test('a secret is found at every distance from the edge of a block, and at the very end', () => {
  for (let before = 2 ** 14 - 12; before < 2 ** 14 + 2; before++)
    expect(types(' '.repeat(before) + fakeSecret('github_pat_fine'))).toEqual(['github_pat_fine'])
})

test('a secret is found after an escape, and once where two rules fit', () => {
  expect(types(`"a\\n${token}" next=%3D${token}`)).toEqual(['github_pat', 'github_pat'])
  const key = fakeSecret('llm_api_key')
  expect(types(`OpenAI(api_key="${key}", base_url="https://api.deepseek.com")`)).toEqual(['deepseek_key'])
  expect(types(`DEEPSEEK_API_KEY=${key}\nDASHSCOPE_API_KEY=${key}`)).toEqual(['deepseek_key', 'qwen_key'])
})

test('a bare token is classified, and a type is described whether or not a rule knows it', () => {
  expect(classifyToken(` ${token}\n`)).toMatchObject({
    type: 'github_pat',
    preview: 'ghp_',
    confidence: 'high',
    fingerprint: getFingerprint(token),
  })
  expect(classifyToken(fakeSecret('datadog_key'), 'DD_API_KEY')).toMatchObject({ type: 'datadog_key', preview: '' })
  expect(classifyToken(randomUUID())).toBeNull()
  expect(getFingerprint('abc')).toBe('sha256:ba7816bf8f01cfea')
  expect(describeType('groq_key')).toMatchObject({ llmProvider: 'groq', preview: 'gsk_' })
  expect(describeType('xai_api_token')).toMatchObject({ llmProvider: 'xai', severity: 'HIGH' })
  expect(describeType('mainframe_ticket')).toMatchObject({ llmProvider: null, preview: '' })
})
