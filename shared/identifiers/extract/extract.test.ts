import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseIndicator } from '../indicator.ts'
import { extractIndicators } from './extract.ts'

const values = (text: string) => extractIndicators(text).found.map(({ value }) => value)
const reasons = (text: string) => extractIndicators(text).skipped.map(({ written, reason }) => `${written} ${reason}`)
const SHA256 = 'ab12'.repeat(16)

test('each item says where it stood and what was undone', () => {
  const wrapper = 'https://www.google.com/url?q=https://two.example/a'
  expect(extractIndicators(`C2:\r\n\r\n- Bad[.]example, drops setup.exe\r\n2. ${wrapper}.`)).toEqual({
    found: [
      {
        type: 'domain',
        value: 'bad.example',
        written: 'Bad[.]example',
        line: 3,
        isDefanged: true,
        wrappers: [],
        hiddenBy: null,
      },
      {
        type: 'url',
        value: 'https://two.example/a',
        written: wrapper,
        line: 4,
        isDefanged: false,
        wrappers: [{ name: 'Google', url: wrapper }],
        hiddenBy: null,
      },
    ],
    skipped: [{ written: 'setup.exe', line: 3, reason: 'file_name' }],
  })
})

test.each([
  ['bad[.]example bad(.)example bad{.}example bad[dot]example bad (DOT) example bad [.] example', 'bad.example'],
  [
    'bad[.example bad.]example bad\\.example bad[ . ]example bad\\[.\\]example bad[[.]]example b\u200bad.example',
    'bad.example',
  ],
  [
    'hxxps://bad[.]example/a hXXps[:]//bad.example/a hxxps[://]bad.example/a h**ps://bad.example[/]a',
    'https://bad.example/a',
  ],
  ['htxxps://bad.example/a h[tt]ps://bad.example/a meows://bad.example/a bad[.]example/a', 'https://bad.example/a'],
  ['pat[at]bad[.]example pat [@] bad.example <pat@bad.example> mailto:pat@bad.example?subject=x', 'pat@bad.example'],
  ['203.0.113[.]9 203[.]0[.]113[.]9:443 203.0.113.9[:]80 (203.0.113.9) +203.0.113.9 203.0.113.9/32', '203.0.113.9'],
  ['tcp://203.0.113.9:443 \\\\203.0.113.9@80\\share file://203.0.113.9@SSL/a.lnk root@203.0.113.9', '203.0.113.9'],
  ['2001:DB8::1 [2001:db8::1]:443 IPv6:2001:db8:0::1, 2001[:]db8[:][:]1.', '2001:db8::1'],
])('every spelling in %s is read', (text, value) => {
  const found = values(text)
  expect(new Set(found)).toEqual(new Set([value]))
  expect(found).toHaveLength(text.replace(/ [[(](?:DOT|\.|@)[\])] | \. /g, '').split(' ').length)
})

test.each([
  ['See https://bad.example/a, or (https://bad.example/b).', 'https://bad.example/a https://bad.example/b'],
  ['[here](https://bad.example/a_(b)) **https://bad.example/c**!', 'https://bad.example/a_(b) https://bad.example/c'],
  ["get('http://bad.example/a','x') http://bad.example/it's", "http://bad.example/a http://bad.example/it's"],
  ['url,http://bad.example/a,loader\nhttp://bad.example/b,2025-01-01', 'http://bad.example/a http://bad.example/b'],
  ['http://bad.example/?a=1,2&amp;b;http://two.example', 'http://bad.example/?a=1,2&b http://two.example/'],
  [`|\`${SHA256}\`|_bad.example_|“two.example”`, `${SHA256} bad.example two.example`],
  ['a.example,b.example;c.example\t*.d.example...e.example.', 'a.example b.example c.example d.example e.example'],
  ['域名bad.example是 и пример.рф', 'bad.example xn--e1afmkfd.xn--p1ai'],
  ['203.0.113.0/24, 203.0.113.9/bins/x86', '203.0.113.0/24 https://203.0.113.9/bins/x86'],
  ["Call +1 (202) 555-0143, or o'neil@bad.example.", "+12025550143 o'neil@bad.example"],
  [`Pay 0x${'AB'.repeat(20)}.`, `0x${'ab'.repeat(20)}`],
  [
    '+44 (0)23\u00a08059 2747) https:/bad.example/a https:\\\\bad.example\\b',
    '+442380592747 https://bad.example/a https://bad.example/b',
  ],
  ['𝗯𝗮𝗱.𝗱𝗲 Bad.Net pat@bad.example:summer.love', 'bad.de bad.net pat@bad.example'],
  ['next=https%3A%2F%2Fbad.example%2Fa', 'bad.example'],
  [
    'bad[.]zip www.bad.sh bad.mov/a shop.com.py a.surge.sh bad.co.za bad.pl',
    'bad.zip bad.sh https://bad.mov/a shop.com.py a.surge.sh bad.co.za bad.pl',
  ],
  ['e.g. at 12:30:45 on 2025.01.02, i.e. 3.5 std::map 1.2.3.4.5 left-pad@1.3.0 4111111111111111', ''],
])('%s gives %s', (text, expected) => {
  expect(values(text).join(' ')).toBe(expected)
})

test.each([
  ['setup.exe', 'setup.exe file_name'],
  ['msimg32[.]dll', 'msimg32[.]dll file_name'],
  ['logo@2x.png', 'logo@2x.png file_name'],
  ['C:\\Users\\Public\\run.com', 'run.com file_name'],
  ['/tmp/.x/kit.pl', 'kit.pl file_name'],
  ['invoice.zip', 'invoice.zip ambiguous'],
  ['bash install.sh', 'install.sh ambiguous'],
  ['Setup.app', 'Setup.app ambiguous'],
  ['more.com', 'more.com ambiguous'],
  ['if os.name', 'os.name code'],
  ['WScript.Shell', 'WScript.Shell code'],
  ['items.map(f)', 'items.map code'],
  ['com.quill.app', 'com.quill.app code'],
  ['Win.Trojan.Quill-1001-0', 'Win.Trojan.Quill-1001-0 unknown_suffix'],
  ['Chrome/120.0.6.71', '120.0.6.71 version'],
  ['version 1.2.0.4', '1.2.0.4 version'],
  ['276.1.2[.]3', '276.1.2[.]3 malformed'],
  [SHA256.slice(1), `${SHA256.slice(1)} malformed`],
])('%s is skipped, and named', (text, reason) => {
  expect(values(text)).toEqual([])
  expect(reasons(text)).toEqual([reason])
})

test('a judgement says what the word would otherwise be', () => {
  expect(extractIndicators('bad.zip').skipped[0]?.otherwise).toEqual({ type: 'domain', value: 'bad.zip' })
})

test('a token is taken for a Solana address only alone, or where the line says so', () => {
  const address = `So${'1'.repeat(40)}2`
  expect([`- ${address}`, `Wallet: ${address}`, `key=${address}`].map(values)).toEqual([[address], [address], []])
})

const EMAIL = `Delivered-To: pat@example.com
Received: from mail.bad.example (mail.bad.example [203.0.113.9])
\tby mx.example.com with ESMTPS for <pat@example.com>
DKIM-Signature: v=1; d=signer.example;
 bh=${SHA256}
Message-ID: <1@id.example>
From: "Bank" <alerts@bad.example>
Content-Type: multipart/mixed; boundary="b"

--b
Content-Type: text/html
Content-Transfer-Encoding: quoted-printable

<html xmlns=3D"http://www.w3.org/1999/xhtml"><style>a.link {}</style>Caf=C3=
=A9&nbsp;<a href=3D"https://lo=
gin.example/a?x=3D1&amp;y=3D2">bank&#46;example</a>
--b
Content-Type: text/plain
Content-Transfer-Encoding: base64

${btoa('Open https://two.example/b now')}==
--b
Content-Type: application/pdf; name="invoice.pdf"
Content-Transfer-Encoding: base64

${btoa('%PDF')}
--b--
`

test.each(['\n', '\r\n'])("an email's source gives its sender and links, by line, with %j", (ending) => {
  const text = EMAIL.replaceAll('\n', ending)
  expect(extractIndicators(text).found.map(({ line, value }) => `${line} ${value}`)).toEqual([
    '2 mail.bad.example',
    '2 mail.bad.example',
    '2 203.0.113.9',
    '7 alerts@bad.example',
    '15 https://login.example/a?x=1&y=2',
    '16 bank.example',
    '20 https://two.example/b',
  ])
  expect(reasons(text)).toEqual(['pat@example.com recipient', 'invoice.pdf attachment'])
})

test('a header that an analyst has defanged is read whole', () => {
  expect(values('Received: by mail.bad[.]example\nMessage-ID: <1@id.example>\n')).toEqual(['mail.bad.example'])
})

test('a forwarded message is read by its own headers', () => {
  const text = `From: pat@example.com\nContent-Type: message/rfc822\n\n${EMAIL}`
  expect(values(text)).toEqual(['pat@example.com', ...values(EMAIL)])
})

test('a quoted-printable body is read without its headers, and a line that ends in = is otherwise left alone', () => {
  const path = 'a'.repeat(50)
  expect(values(`https://bad.example/${path}=\nb?c=3D1`)).toEqual([`https://bad.example/${path}b?c=1`])
  expect(values(`https://bad.example/${path}?c=\ntwo.example`)).toEqual([
    `https://bad.example/${path}?c=`,
    'two.example',
  ])
})

test('whatever the text, each value is in normal form and stands on its line', () => {
  const piece = fc.constantFrom(
    ..."a 1 bad.example 203.0.113.9 [.] . : :: / @ [ ] ( ' + ? % , _ - hxxp:// é 2001".split(' '),
    ' ',
    '\n',
  )
  const holds = (pieces: string[]) => {
    const text = pieces.join('')
    for (const { type, value, written, line } of extractIndicators(text).found) {
      expect(parseIndicator(value, type)).toEqual({ type, value })
      expect(text.split('\n')[line - 1]).toContain(written)
    }
  }
  fc.assert(fc.property(fc.array(piece, { maxLength: 14, size: 'max' }), holds), { seed: 1, numRuns: 3000 })
})
