import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseIndicator } from './indicator.ts'
import { attempt } from './invalid.ts'

test.each([
  ['203.0.113[.]9', 'ip', '203.0.113.9'],
  ['203.0.113.9:443', 'ip', '203.0.113.9'],
  ['2001:DB8:0:0::1', 'ip', '2001:db8::1'],
  ['[2001:db8::1]:443', 'ip', '2001:db8::1'],
  ['203.0.113.9/32', 'ip', '203.0.113.9'],
  ['203.0.113.77/24', 'cidr', '203.0.113.0/24'],
  ['2001:db8::/32', 'cidr', '2001:db8::/32'],
  [' WWW.Bad[.]Example. ', 'domain', 'bad.example'],
  ['пример.рф', 'domain', 'xn--e1afmkfd.xn--p1ai'],
  ['hxxp://bad[.]example/x#y', 'url', 'http://bad.example/x'],
  ['bad.example/?to=pat@example.com', 'url', 'https://bad.example/?to=pat@example.com'],
  ['203.0.113.9/bins/x86', 'url', 'https://203.0.113.9/bins/x86'],
  ['Pat[at]Example.com', 'email', 'pat@example.com'],
  ['+1 (202) 555-0143', 'phone', '+12025550143'],
  ['AB'.repeat(16), 'md5', 'ab'.repeat(16)],
  ['AB'.repeat(20), 'sha1', 'ab'.repeat(20)],
  ['AB'.repeat(32), 'sha256', 'ab'.repeat(32)],
  [`0x${'AB'.repeat(20)}`, 'wallet', `0x${'ab'.repeat(20)}`],
])('%s is the %s %s', (text, type, value) => {
  expect(parseIndicator(text)).toEqual({ type, value })
})

test.each([
  ['999.1.1.1', undefined, 'not an IPv4'],
  ['203.0.113.0/33', undefined, 'prefix longer'],
  ['ftp://bad.example/x', undefined, 'http or https'],
  ['hello', undefined, 'is not an IP address, range'],
  ['abc', 'md5', '32 hex digits'],
] as const)('%s is refused', (text, type, reason) => {
  expect(() => parseIndicator(text, type)).toThrow(reason)
})

test('any text is refused or has a normal form that reads as itself', async () => {
  const piece = fc.constantFrom(...'a 1 203.0.113.9 example . : :: / @ [ ] + ? % http:// é 24'.split(' '))
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
      const parsed = attempt(parseIndicator, pieces.join(''))
      if (parsed) expect(parseIndicator(parsed.value, parsed.type)).toEqual(parsed)
    }),
    { seed: 1, numRuns: 3000 },
  )
})
