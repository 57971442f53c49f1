import { describe, expect, test } from 'vitest'
import { parseCveId } from './cve.ts'
import { getDomainAncestry, parseDomain, splitDomain } from './domain.ts'
import { parseEmail } from './email.ts'
import { isPublicIp, parseCidr, parseIp } from './ip.ts'
import { parsePhone } from './phone.ts'
import { isPublicUrl, parseUrl } from './url.ts'

const cases: [string, (text: string) => string, [string, string][], [string, RegExp][]][] = [
  [
    'email',
    parseEmail,
    [
      [' Pat.Doe+news@Example.COM ', 'pat.doe+news@example.com'],
      ['mailto:pat%2Bx@example.com?subject=hi', 'pat+x@example.com'],
      ['Pat <pat@example.com>', 'pat@example.com'],
      ['"Doe, Pat" <mailto:pat@example.com>', 'pat@example.com'],
      ['pat[at]example[.]com', 'pat@example.com'],
      ["o'neil@пример.рф", "o'neil@xn--e1afmkfd.xn--p1ai"],
      ['pat@www.example.com', 'pat@www.example.com'],
    ],
    [
      ['pat.example.com', /must contain @/],
      ['a@example.com, b@example.com', /one address/],
      ['@example.com', /before the @/],
      ['pat@example', /after the @/],
      ['pat\ud800@example.com', /before the @/],
    ],
  ],
  [
    'domain',
    parseDomain,
    [
      ['HTTPS://www.Example.com:443/login?x=1', 'example.com'],
      ['example.com.', 'example.com'],
      ['www.com', 'www.com'],
      ['www.co.uk', 'www.co.uk'],
      ['пример.рф', 'xn--e1afmkfd.xn--p1ai'],
      ['XN--E1AFMKFD.xn--p1ai', 'xn--e1afmkfd.xn--p1ai'],
      ['hxxps://bad[.]example/x', 'bad.example'],
      ['https://user:pw@shop.example.com/', 'shop.example.com'],
    ],
    [
      ['localhost', /must contain a dot/],
      ['xn--a.com', /punycode/],
      ['xn--.com', /punycode/],
      ['203.0.113.9', /not an IP address/],
      ['pat@example.com', /not an email/],
      ['a..example.com', /not a valid/],
      ['exa mple.com', /not a valid/],
      [`${'a'.repeat(64)}.com`, /not a valid/],
    ],
  ],
  [
    'address',
    parseIp,
    [
      ['2001:DB8:0:0::1', '2001:db8::1'],
      ['[2001:db8::1]', '2001:db8::1'],
      ['[2001:db8::1]:443', '2001:db8::1'],
      ['203.0.113.9:443', '203.0.113.9'],
      ['203.0.113[.]9', '203.0.113.9'],
      ['::ffff:203.0.113.9', '203.0.113.9'],
    ],
    [
      ['203.0.113', /not an IPv4/],
      ['010.0.0.1', /not an IPv4/],
      ['203.0.113.256', /not an IPv4/],
    ],
  ],
  ['range', parseCidr, [['203.0.113.9/24', '203.0.113.0/24']], [['203.0.113.0/33', /longer than 32/]]],
  [
    'URL',
    parseUrl,
    [
      ['hxxps://Bad[.]example:443/x#top', 'https://bad.example/x'],
      ['bad.example:8080/x?y=1', 'https://bad.example:8080/x?y=1'],
      ['http://user:pw@bad.example./', 'http://bad.example/'],
    ],
    [
      ['javascript:alert(1)', /http or https/],
      ['12345', /public host/],
      ['', /not a valid URL/],
    ],
  ],
  [
    'phone',
    parsePhone,
    [
      ['+1 (202) 555-0143', '+12025550143'],
      ['tel:+44 (0)20 7946.0958', '+442079460958'],
    ],
    [
      ['202-555-0143', /must start with \+/],
      ['+1 202 CALL NOW', /digits/],
    ],
  ],
  ['CVE id', parseCveId, [[' cve-2021-44228', 'CVE-2021-44228']], [['2021-44228', /must look like/]]],
]

describe.each(cases)('%s', (_name, parse, accepted, refused) => {
  test.each(accepted)('%j is %j', (text, expected) => expect(parse(text)).toBe(expected))
  test.each(refused)('%j is refused', (text, cause) => expect(() => parse(text)).toThrow(cause))
})

test('a brand is split by the Public Suffix List', () => {
  expect(splitDomain('shop.example.ne.jp')).toMatchObject({ subdomain: 'shop', label: 'example', suffix: 'ne.jp' })
})

test('ancestry stops at the last name that one party controls', () => {
  expect(getDomainAncestry('a.b.example.co.uk')).toEqual(['a.b.example.co.uk', 'b.example.co.uk', 'example.co.uk'])
  expect(getDomainAncestry('x.site.github.io')).toEqual(['x.site.github.io', 'site.github.io'])
})

test.each([
  'http://127.1/',
  'http://0x7f000001/',
  'http://2130706433/',
  'http://[::1]/',
  'http://[::ffff:10.0.0.1]/',
  'http://[64:ff9b::a00:1]/',
  'http://[fe80::1]/',
  'http://169.254.0.7/',
  'http://100.64.0.1/',
  'http://0.0.0.0/',
  'http://localhost./',
  'http://app.localhost/',
  'http://db.internal/',
  'http://printer/',
  'file:///x',
])('%s is not public', (url) => expect(isPublicUrl(url)).toBe(false))

test('ordinary and documentation addresses are public', () => {
  expect(['93.184.216.34', '203.0.113.9', '2001:db8::1'].map(isPublicIp)).toEqual([true, true, true])
})
