import { expect, test } from 'vitest'
import { getResolverAddress } from './connection.ts'

test.each([
  [{}, { hostname: 'dns.google', port: 853 }],
  [{ EGRESS_URL: 'http://127.0.0.1:1' }, null],
  [{ DNS_TCP: 'off' }, null],
  [
    { DNS_TCP: 'resolver.example:53', EGRESS_URL: 'http://127.0.0.1:1' },
    { hostname: 'resolver.example', port: 53 },
  ],
  [{ DNS_TCP: 'resolver.example' }, { hostname: 'resolver.example', port: 853 }],
  [{ DNS_TCP: '[2001:db8::53]:53' }, { hostname: '[2001:db8::53]', port: 53 }],
])('the resolver for %j is %j', (settings, address) => {
  expect(getResolverAddress(settings)).toEqual(address)
})
