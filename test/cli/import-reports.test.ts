import { expect, test } from 'vitest'
import { useImporter } from './importer.ts'

const read = useImporter()
const [bad, good, other] = ['a1', 'b2', 'c3'].map((digits) => digits.repeat(32))

const REPORT = `2026-03-14: QUILL ACTIVITY

REFERENCES:

- https://research.example/quill
- hxxps://social[.]example/analyst/1

NOTES:

- The lure is a copy of the page of bank[.]example, and was made with builder[.]example.
- The loader beacons to zero[.]example every minute.

EMAIL HEADERS:

- From: Pat <pat@forged[.]example>

ASSOCIATED FILES:

- SHA256 hash: ${bad}
- File name: invoice.zip
- File description: DLL side-loaded by a legitimate program

- SHA256 hash: ${good}
- File name: updater.exe
- File description: Legitimate updater

CERTIFICATE:

- ${other}

TARGETED DOMAINS:

- customer[.]example

C2 TRAFFIC:

- 45.83.141[.]7 port 443 - one[.]example - HTTPS
- port 80 - plain.example - GET /
- port 443 - clock[.]example  <-- not malicious
hxxps://two[.]example/gate.php
`
const LISTED = ['zero.example', bad, '45.83.141.7', 'one.example', 'https://two.example/gate.php']

test.each([
  ['as written', REPORT],
  ['with CRLF', REPORT.replaceAll('\n', '\r\n')],
  ['with Markdown headings', REPORT.replace(/^([A-Z].*):$/gm, '## $1')],
  ['with numbers for bullets', REPORT.replace(/^- /gm, '1. ')],
])('a report %s gives what it accuses, and says what it left out', async (_, content) => {
  const { values, skipped_lines, rejected, format } = await read(content)
  expect([format, values, rejected]).toEqual(['report', LISTED, 0])
  expect(skipped_lines).toMatchObject({
    'a reference': [5, 6],
    'marked harmless': [23, 39],
    'a victim or a target': [33],
  })
})

test('--include mentions adds what is only named, and still no reference or harmless value', async () => {
  const { values } = await read(REPORT, { include: ['mentions'] })
  expect(values.filter((value) => !LISTED.includes(value))).toEqual([
    'bank.example',
    'builder.example',
    'pat@forged.example',
    'plain.example',
  ])
})

test('a report that defangs nothing gives its lists and tables, and none of its links', async () => {
  const report = `= Quill returns: Indicators of Compromise

The story is on our site at
https://vendor.example/quill

The terms of use are at
licences.example/terms

== Files
|===
|SHA-256 |Filename |Detection
|\`${bad}\` |Quill.app |Win32/Quill.A
|\`${good}\` |tool.exe |clean
|===

== C&C servers
* \`one.example\`
* 45.83.141.7:443

== Download URLs
* https://two.example/a.bin

== Compromised websites
* newspaper.example
`
  const { values } = await read(report, {}, 'README.adoc')
  expect(values).toEqual([bad, 'one.example', '45.83.141.7', 'https://two.example/a.bin'])
})

test("a vendor's page in a sentence, and a service that was only used, are not accused", async () => {
  const report =
    'Steps:\n- Go to microsoft[.]com/devicelogin\n- Abused relay: relay[.]example\n- Legitimate:\n\tbank[.]example\n- C2: one[.]example\n'
  expect((await read(report)).values).toEqual(['one.example'])
})

test('a heading that is also the name of a column loses nothing above it', async () => {
  const { values } = await read(`Hashes\n${bad}\n\nDomains\none.example\n\nReferences\nhttps://blog.example/a\n`)
  expect(values).toEqual([bad, 'one.example'])
})

test("a stealer's log gives neither the site nor a password that looks like a hash", async () => {
  const log = `Passwords:\n\nURL: https://bank.example/\nUsername: pat\nPassword: ${good}\n\npat@example.com:${other}\n`
  expect((await read(log, { include: ['mentions'] })).values).toEqual([])
})

test.each([
  ['rule.yar', `rule quill {\n  meta:\n    hash: ${bad}\n}\n`],
  ['no-header.csv', `2026-01-15 09:30:00,${bad}\n`],
])('%s is read as a report only on request', async (name, content) => {
  expect(await read(content, {}, name)).toMatchObject({ values: [], error: expect.stringContaining('--format report') })
  expect((await read(content, { format: 'report' }, name)).values).toEqual([bad])
})

test('STIX 1 gives its indicators with their markings', async () => {
  const indicator = (type: string, body: string, more = '') =>
    `<s:Indicator><i:Observable><c:Object><c:Properties xsi:type="o:${type}ObjectType">${body}</c:Properties></c:Object></i:Observable>${more}</s:Indicator>`
  const red = '<i:Handling><m:Marking><m:Marking_Structure color="RED"/></m:Marking></i:Handling>'
  const xml = `<?xml version="1.0"?><s:STIX_Package>
    <s:STIX_Header><s:Handling><m:Marking><m:Marking_Structure color="GREEN"/></m:Marking></s:Handling></s:STIX_Header>
    <s:Indicators>${indicator('URI', '<o:Value condition="Equals">http://one.example/?a&amp;b</o:Value>')}
    ${indicator('File', `<o:Hashes><c:Hash><c:Simple_Hash_Value>${bad}</c:Simple_Hash_Value></c:Hash></o:Hashes>`, red)}
    ${indicator('DomainName', '<o:Value condition="DoesNotEqual">bank.example</o:Value>')}
    ${indicator('DomainName', '<o:Value>context.example</o:Value>', '<i:Confidence><c:Value>None</c:Value></i:Confidence>')}
    </s:Indicators></s:STIX_Package>`
  expect((await read(xml)).records).toMatchObject([
    { value: 'http://one.example/?a&b', tlp: 'green' },
    { value: bad, tlp: 'red' },
  ])
  expect((await read(xml.slice(0, -30))).error).toContain('cut off')
})

test('OpenIOC gives the values that accuse by themselves', async () => {
  const item = (search: string, value: string, condition = 'is') =>
    `<IndicatorItem id="1" condition="${condition}"><Context search="${search}"/><Content>${value}</Content></IndicatorItem>`
  const xml = `<ioc><definition><Indicator operator="OR">
    ${item('Network/DNS', 'one.example')}${item('Network/DNS', 'bank.example', 'isnot')}${item('FileItem/FileName', 'a.zip')}
    <Indicator operator="AND">${item('FileItem/Sha256sum', `${bad}`)}${item('Network/DNS', 'half.example')}</Indicator>
    </Indicator></definition></ioc>`
  expect((await read(xml)).values).toEqual(['one.example', bad])
})

test('a link to a shared service that stops at a placeholder is not listed', async () => {
  const report =
    'C2:\n- hxxps://api.telegram[.]org/bot<token>/getUpdates\n- hxxps://one[.]example/gate<id>\n- telegra[.]ph\n- aws.amazon[.]com\n'
  expect((await read(report)).values).toEqual(['https://one.example/gate'])
})

test("an export's reference links, harmless values and scripts are left out, whatever type they were given", async () => {
  const rows = [
    ['url', 'https://vendor.example/quill', 'Blog URL'],
    ['url', 'https://vendor.example/more', 'Link to Quill Blog Post'],
    ['domain', 'clock.example', 'Legitimate time server'],
    ['domain', 'util.py', ''],
    ['domain', 'one.com.py', ''],
    ['url', 'https://two.example/post', 'Link to a fake blog'],
  ]
  const indicator = ([type, value, description]: string[], labels: string[] = []) => ({
    type: 'indicator',
    id: `indicator--${crypto.randomUUID()}`,
    pattern: `[${type === 'url' ? 'url' : 'domain-name'}:value = '${value}']`,
    description,
    labels,
  })
  const objects = [...rows.map((row) => indicator(row)), indicator(['domain', 'seen.example'], ['misp:to_ids="False"'])]
  const Attribute = rows.map(([type, value, comment]) => ({ type, value, comment, to_ids: true }))
  for (const file of [{ type: 'bundle', objects }, { Event: { Attribute } }]) {
    const { values, skipped } = await read(JSON.stringify(file))
    expect(values).toEqual(['one.com.py', 'https://two.example/post'])
    expect(skipped).toMatchObject({ 'a reference': 2, 'marked harmless': 1 })
  }
})

test('STIX 1 as JSON is refused by name', async () => {
  expect((await read('{"id": "quill:1", "stix_header": {}}')).error).toContain('STIX 1 as JSON')
})

test('a list of apps gives no domains, unless it is called a list of them', async () => {
  const apps = 'com.quill.mail\norg.quill.reader\ncom.quill.pay\nru.quill.mobile\n'
  expect(await read(apps)).toMatchObject({ values: [], error: expect.stringContaining('--format list') })
  expect((await read(apps, { format: 'list' })).values).toEqual(['ru.quill.mobile'])
})
