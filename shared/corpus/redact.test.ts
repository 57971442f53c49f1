import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { expandExample, fakeSecret } from '../../simulator/fake-secrets.ts'
import { secretExamples } from '../../simulator/secret-examples.ts'
import { describeType } from '../engines/secrets/describe.ts'
import { rules } from '../engines/secrets/rules/index.ts'
import { sha256Hex } from '../platform/vault.ts'
import { redactText, toCookieName, toPreview } from './redact.ts'

const random = sha256Hex('value')
const jwt = [{ alg: 'HS256' }, { sub: 'pat' }, random]
  .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
  .join('.')
const standIn = (secret: string) => `redacted-${sha256Hex(secret).slice(0, 16)}`

test.each([
  ['https://a.example/?user=pat&password=hunter2&x=1', 'https://a.example/?user=pat&password=redacted&x=1'],
  ['https://a.example/?user%5Bpass%5D=hunter2', 'https://a.example/?user%5Bpass%5D=redacted'],
  ['https://a.example/?next=/in?pwd=hunter2', 'https://a.example/?next=/in?pwd=redacted'],
  ['https://a.example/?next=%2Fin%3Fpwd%3Dhunter2', 'https://a.example/?next=%2Fin%3Fpwd%3Dredacted'],
  ['https://a.example/?api_key=short', 'https://a.example/?api_key=redacted'],
  [`https://a.example/#access_token=${random}`, `https://a.example/#access_token=${standIn(random)}`],
  [`https://a.example/in;jsessionid=${random}`, `https://a.example/in;jsessionid=${standIn(random)}`],
  ['ftp://pat:hun&ter2@a.example/x', 'ftp://a.example/x'],
  ['see https://a.example/login:pat:hunter2', 'see https://a.example/redacted'],
  ['https://a.example/login%20pat@example.com:hunter2', 'https://a.example/redacted'],
  ['from pat@example.com:hunter2', 'from redacted'],
])('%s loses its secret', (text, reduced) => expect(redactText(text)).toBe(reduced))

test.each([
  'https://a.example:8443/@pat/x?bypass=1&monkey=2&keyword=3&password=',
  'https://a.example/?to=https://b.example&email=pat@example.com',
  `https://a.example/${random}.exe?id=${random}`,
  'https://a.example/Invoice%2012:30.pdf',
  'Cobalt Strike',
])('%s stays', (text) => expect(redactText(text)).toBe(text))

test("a vendor's token goes wherever it stands, and a text beyond ASCII stays whole", () => {
  const [first, second] = [fakeSecret('anthropic_key'), fakeSecret('huggingface_token')]
  expect(redactText(`é https://a.example/${first}/ü ${second}`)).toBe(
    `é https://a.example/${standIn(first)}/ü ${standIn(second)}`,
  )
})

test("no example of a vendor's rule survives, and reducing it again changes nothing", () => {
  const types = rules.filter(({ confidence }) => confidence === 'high').map(({ type }) => type)
  const examples = types.flatMap((type) => secretExamples[type] ?? []).map((template) => expandExample(template, ''))
  const survivors = examples.filter(({ text, secret }) => {
    const reduced = redactText(text)
    return reduced.includes(secret) || redactText(reduced) !== reduced
  })
  expect([examples.length > 100, survivors]).toEqual([true, []])
})

test.each([
  ['sid=hunter2', 'sid'],
  ['sid\thunter2', 'sid'],
  [' sid = hunter2; Path=/', 'sid'],
  [`wordpress_logged_in_${random.slice(0, 32)}`, 'wordpress_logged_in_'],
  ['pat:hunter2', ''],
  ['pat hunter2', ''],
  ['pat|hunter2', ''],
  ['pat@example.com', ''],
  ['aHVudGVyMg==', ''],
  ['550e8400-e29b-41d4-a716', ''],
  [jwt, ''],
  [random, ''],
])('the cookie name of %j is %j', (text, name) => expect(toCookieName(text)).toBe(name))

test.each(
  `d li_at PHPSESSID ESTSAUTHPERSISTENT __Secure-3PSIDCC __Host-next-auth.csrf-token ASP.NET_SessionId
  .AspNetCore.Cookies aws-userInfo __RequestVerificationToken`.split(/\s+/),
)('the cookie name %s stays', (name) => expect(toCookieName(name)).toBe(name))

test("a preview is a vendor's public prefix or nothing", () => {
  const previews = rules.map(({ type }) => describeType(type).preview).filter(Boolean)
  expect(previews.map(toPreview)).toEqual(previews)
  expect(toPreview(fakeSecret('huggingface_token'))).toBe('hf_')
  expect(['hunter2', '4921', 'tiger_lily', 'patrick1'].filter(toPreview)).toEqual([])
})

test('reducing again changes nothing', () => {
  const pieces = 'https:// a.example / ? & # ; : @ = %3D %26 _ - . x 12 password token key redacted'.split(' ')
  const piece = fc.constantFrom(...pieces, ' ', '\t', random, jwt, fakeSecret('huggingface_token'))
  const isSettled = (text: string) => {
    for (const reduce of [redactText, toCookieName]) expect(reduce(reduce(text))).toBe(reduce(text))
  }
  fc.assert(fc.property(fc.string({ unit: piece, maxLength: 14, size: 'max' }), isSettled), { seed: 1, numRuns: 5000 })
})
