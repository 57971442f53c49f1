import { domainToASCII } from 'node:url'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createMatcher } from './matcher.ts'
import { listTypos } from './typos.ts'

const explain = (label: string, host: string, more = {}) =>
  createMatcher([{ label, suffix: 'com', ...more }])(domainToASCII(host)).map(({ how, found }) => `${how} ${found}`)

test.each([
  ['example', 'example.net', 'same-label example'],
  ['example', 'example.pages.dev', 'same-label example'],
  ['example', 'myexamplestore.top', 'embedded example'],
  ['example', 'example.com.24.top', 'embedded example'],
  ['example', 'notexample.com', 'embedded example'],
  ['example', 'exam-ple.com', 'split exam-ple'],
  ['example', 'ex.ample.shop', 'split ex.ample'],
  ['example', 'exampie-gift.net', 'homoglyph exampie'],
  ['example', 'exarnple.net', 'homoglyph exarnple'],
  ['example', '3x4mp1e.net', 'homoglyph 3x4mp1e'],
  ['example', 'login.exâmple.com', 'homoglyph exâmple'],
  ['example', '\u0435\u0445\u0430mple.com', 'homoglyph \u0435\u0445\u0430mple'],
  ['example', 'exanpie.net', 'typo exanpie'],
  ['example', 'www.exmaple.host.cn', 'typo exmaple'],
  ['example', 'exomble.com.host.cn', 'typo exomble'],
  ['sandpiper', 'sandpiqerlogin.net', 'typo sandpiqer'],
  ['sandpiper', 'sanbpipr.net', 'typo sanbpipr'],
  ['sand-piper', 'sandpiper.host.net', 'embedded sandpiper'],
  ['ibis', 'ibis-login.net', 'embedded ibis'],
  ['ibis', 'myibiscard.net', 'embedded ibis'],
  ['ibis', 'ibsi.host.net', 'typo ibsi'],
  ['jcb', 'my.jcb.host.net', 'embedded jcb'],
  ['jcb', 'myjcb-open.net', 'embedded jcb'],
  ['jcb', 'jcb24.net', 'embedded jcb'],
  ['bt', 'bt-login.net', 'embedded bt'],
  ['bt', 'bt.com.host.net', 'embedded bt'],
  ['xn--mnchen-3ya', 'munchen.net', 'homoglyph munchen'],
  ['xn--wgv71a', '新日本銀行.net', 'embedded 日本'],
])('%s.com is matched by %s: %s', (label, host, reason) => {
  expect(explain(label, host)).toEqual([reason])
})

test.each([
  ['example', 'example.com'],
  ['example', 'mail.example.com'],
  ['example', 'sample-sale.net'],
  ['example', 'unrelated.example'],
  ['example', 'co.uk'],
  ['heroku', 'shop.herokuapp.com'],
  ['ibis', 'hibiscus.net'],
  ['chase', 'purchase.net'],
  ['stripe', 'strike.net'],
  ['jcb', 'ecb.net'],
  ['jcb', 'a8f3jcb9e1.host.net'],
  ['ing', 'shopping.net'],
  ['bt', 'bt.host.net'],
])('%s.com is not matched by %s', (label, host) => {
  expect(explain(label, host)).toEqual([])
})

test('keywords match as the label does, and nothing at or under an allowed domain does', () => {
  const options = { keywords: ['Wader Pay', '-'], allow: ['example.net'] }
  expect(explain('example', 'waderpay-app.top', options)).toEqual(['embedded waderpay'])
  expect(explain('example', 'wadr-pay.top', options)).toEqual(['typo wadr-pay'])
  expect(explain('example', 'waderpay.shop.example.net', options)).toEqual([])
  expect(explain('example', 'example.net.top', options)).toEqual(['embedded example'])
})

test('among many brands, a host matches just those that it matches alone', async () => {
  const label = fc.stringMatching(/^[abil1]{2,9}$/)
  const host = fc.stringMatching(/^[abil1]{1,9}([.-][abil1]{1,9}){0,2}\.(com|net)$/)
  const holds = (labels: string[], hosts: string[]) => {
    const brands = labels.map((one) => ({ label: one, suffix: 'com' }))
    const [together, alone] = [createMatcher(brands), brands.map((brand) => createMatcher([brand]))]
    for (const one of hosts) expect(new Set(together(one))).toEqual(new Set(alone.flatMap((match) => match(one))))
  }
  await fc.assert(fc.property(fc.array(label, { minLength: 8 }), fc.array(host), holds), { seed: 1, numRuns: 40 })
})

test('every single typo of a long label is found, also under another name', () => {
  const match = createMatcher([{ label: 'sandpiper', suffix: 'com' }])
  const hosts = listTypos('sandpiper').map(({ label }) => domainToASCII(`www.${label}.host.net`))
  expect(hosts.length).toBeGreaterThan(600)
  expect(hosts.filter((host) => match(host).length === 0)).toEqual([])
})
