// Values that are easy to mishandle. Every host among them is a name or an address set aside for documentation.
import * as fc from 'fast-check'
import { cast } from '../../simulator/cast.ts'

/** What `x-identifier` in a schema may name, in the spellings that people send. */
export const identifiers: Record<string, string[]> = {
  email: [cast.exposedEmail, cast.cleanEmail, "Pat <o'pat+%_@пример.example>", 'mailto:pat%40example.com?x=1'],
  domain: [cast.exposedDomain, cast.badDomain, 'HTTPS://www.Example.org:443/x', 'xn--e1afmkfd.example.', 'a_b.example'],
  ip: [cast.badIp, cast.scannedIp, '[2001:DB8::1]:443', '203.0.113[.]9', '::ffff:192.0.2.1'],
  url: [cast.badUrl, "hxxps://bad[.]example/it's\\%?q=%ff#x", 'http://u:p@[2001:db8::1]:8080/', 'example.org/a.exe'],
  phone: [cast.swappedPhone, cast.silentPhone, 'tel:+1 (202) 555-0188'],
  cve: [cast.exploitedCve, 'cve-1999-0001', 'CVE-9999-999999999999'],
  contract: [`0x${'ab'.repeat(20)}`, '1'.repeat(32)],
  wallet: [cast.sanctionedWallet, `0:${'ba'.repeat(32)}`, '1'.repeat(32), 'bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4'],
}
identifiers.indicator = [...Object.values(identifiers).flat(), '203.0.113.0/24', '2001:db8::/32', 'AB'.repeat(32)]

/** Signs that mean something to one of our formats, to SQL or to a URL. */
export const sign = fc.constantFrom(
  ...' \t\n\r\0"\'`\\/.,;:|@%_*?#&=+-!$<>()[]{}^~09aZ',
  ...['\r\n', '\ufeff', '\u200b', '\u2028', '\u202e', '\ud800', '\udc00', 'é', 'İ', 'ß', '\ufdfa', '😀', '\u0301'],
  ...['%00', '%ff', '..', '//', '/*', '--', '""', 'xn--', '[.]', '$&', '<!--', '<a ', '\\u'],
)

const WORDS = ['', ' ', '__proto__', 'constructor', 'toString', 'null', 'NaN', '-1', '0', '1e999', '9'.repeat(30)]
const PHRASES = [
  "' OR 1=1 --",
  'a AND "b* NEAR(',
  '<script>x</script>',
  '%a%',
  '=1+1',
  cast.actor,
  cast.exploitedProduct,
]
const TIMES = [
  '2026-01-31T09:30:00Z',
  '2026-02-30',
  '0000-01-01T00:00:00Z',
  '9999-12-31T23:59:59-23:59',
  '+275760-09-13',
]

export const text = fc.oneof(
  fc.constantFrom(...WORDS),
  fc.constantFrom(...PHRASES, ...TIMES),
  fc.constantFrom(...identifiers.indicator),
  fc.string({ unit: sign, minLength: 1 }),
  fc.tuple(sign, fc.constantFrom(51, 300, 9000)).map(([piece, count]) => piece.repeat(count)),
)

export const number = fc.constantFrom(0, 1, -1, 0.5, 1e-7, 100, 2 ** 31, 2 ** 53 - 1, 1e13, 9e15, -9e15, 1e21, 1e308)

const scalar = fc.oneof(text, number, fc.constantFrom(null, true, false))

/** The last object cannot be turned into a string. */
export const anyJson: fc.Arbitrary<unknown> = fc.oneof(
  { arbitrary: scalar, weight: 4 },
  fc.array(scalar, { maxLength: 3 }),
  fc.dictionary(fc.constantFrom(...WORDS), scalar, { maxKeys: 2 }),
  fc.constantFrom([[]], [{}], [null], { toString: 0 }),
)
