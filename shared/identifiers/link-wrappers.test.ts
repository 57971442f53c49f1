import { expect, test } from 'vitest'
import { parseLink } from './link-wrappers.ts'

const TARGET = 'https://bad.example/a?b=1'
const encoded = encodeURIComponent(TARGET)
const safeLink = (url: string) =>
  `https://eur01.safelinks.protection.outlook.com/?url=${encodeURIComponent(url)}&reserved=0`

test.each([
  ['Microsoft Safe Links', safeLink(TARGET)],
  ['Proofpoint', `https://urldefense.proofpoint.com/v1/url?u=${encoded}&k=x`],
  ['Proofpoint', 'https://urldefense.proofpoint.com/v2/url?u=https-3A__bad.example_a-3Fb-3D1&d=x'],
  ['Proofpoint', 'hxxps://urldefense[.]com/v3/__https:/bad[.]example/a?b=1__;!!x$'],
  ['Proofpoint', 'urldefense.us/v3/__https://bad.example/a*b*1__;Pz0!!x$'],
  ['Google', `https://www.google.co.uk/url?sa=t&q=${encoded}`],
  ['Google AMP', 'https://www.google.com/amp/s/bad.example/a?b=1'],
  ['Facebook', `https://lm.facebook.com/l.php?u=${encoded}`],
  ['Barracuda', `https://linkprotect.cudasvc.com/url?a=${encoded}&c=E`],
  ['Cisco', `https://secure-web.cisco.com/1abc/${encoded}`],
])('%s is undone in %s', (name, link) => {
  expect(parseLink(link)).toMatchObject({ url: TARGET, wrappers: [{ name }], hiddenBy: null })
})

test('wrappers within wrappers are undone, outermost first', () => {
  const link = parseLink(safeLink(`https://urldefense.com/v3/__https://www.google.com/url?q=${encoded}__;!!x$`))
  expect(link.url).toBe(TARGET)
  expect(link.wrappers.map(({ name }) => name)).toEqual(['Microsoft Safe Links', 'Proofpoint', 'Google'])
})

test('a run of Proofpoint counts bytes, not characters', () => {
  const data = Buffer.from('é#').toString('base64url')
  expect(parseLink(`https://urldefense.com/v3/__https://bad.example/**Bx__;${data}!!x$`).url).toBe(
    'https://bad.example/%C3%A9',
  )
})

test.each([
  ['https://bit.ly/3abc', 'bit.ly'],
  [safeLink('https://t.co/abc'), 't.co'],
  ['https://protect-eu.mimecast.com/s/abc?domain=bad.example', 'Mimecast'],
  ['https://eur01.safelinks.protection.outlook.com/?data=1', 'Microsoft Safe Links'],
  [safeLink('javascript:alert(1)'), 'Microsoft Safe Links'],
  ['https://urldefense.com/v3/__https://bad.exam', 'Proofpoint'],
  [Array.from({ length: 9 }).reduce<string>(safeLink, TARGET), 'Microsoft Safe Links'],
])('the target of link %# is hidden', (link, hiddenBy) => {
  expect(parseLink(link).hiddenBy).toBe(hiddenBy)
})

test.each([
  `https://bad.example/.safelinks.protection.outlook.com/?url=https://example.com/`,
  `https://safelinks.protection.outlook.com.bad.example/?url=https://example.com/`,
  `https://google.bad.example/url?q=https://example.com/`,
  `https://google.top/url?q=https://example.com/`,
  'https://bit.ly/',
])('%s is no wrapper', (url) => {
  expect(parseLink(url)).toEqual({ url, wrappers: [], hiddenBy: null })
})
