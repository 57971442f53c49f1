import { expect, test } from 'vitest'
import { parseAsset } from './asset.ts'

test.each([
  ['HTTPS://www.Example.com:443/login?x=1', 'domain', 'example.com'],
  ['*.example[.]com', 'domain', 'example.com'],
  ['pat.github.io', 'domain', 'pat.github.io'],
  ['203.0.113.9:443', 'ip', '203.0.113.9'],
  ['https://[2001:DB8:0::1]/admin', 'ip', '2001:db8::1'],
  ['203.0.113.9/32', 'ip', '203.0.113.9'],
  ['203.0.113.77/24', 'cidr', '203.0.113.0/24'],
  ['2001:db8::/32', 'cidr', '2001:db8::/32'],
])('%s is the %s %s', (text, type, value) => expect(parseAsset(text)).toEqual({ type, value }))

test.each([
  ['co.uk', 'public suffix'],
  ['github.io', 'public suffix'],
  ['com', 'must be a domain'],
  ['', 'must be a domain'],
  ['pat@example.com', 'must be a domain'],
  ['203.0.113.0/wide', 'must be a domain'],
  ['203.0.113.0/33', 'prefix longer'],
  ['0.0.0.0/0', 'wider than /8'],
  ['::/0', 'wider than /16'],
])('"%s" is refused: %s', (text, reason) => expect(() => parseAsset(text)).toThrow(reason))
