import { gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { useImporter } from './importer.ts'

const read = useImporter()

const CSV = `value,malware,confidence,first_seen
one.example,Émotet,80,2026-01-15
203.0.113.77,Lumma Stealer,95,2026-03-24
`
const RECORDS = [
  { value: 'one.example', type: 'domain', malware: 'Émotet', confidence: 80, first_seen: '2026-01-15T00:00:00.000Z' },
  {
    value: '203.0.113.77',
    type: 'ip',
    malware: 'Lumma Stealer',
    confidence: 95,
    first_seen: '2026-03-24T00:00:00.000Z',
  },
]
const JSONL = RECORDS.map((record) => JSON.stringify(record)).join('\n')
const PRETTY = JSON.stringify(RECORDS, null, 2)
const fence = (text: string) => `\`\`\`text\n${text}\n\`\`\`\n`

test.each(
  Object.entries({
    CSV,
    semicolons: CSV.replaceAll(',', ';'),
    tabs: CSV.replaceAll(',', '\t'),
    'a declared delimiter': `sep=|\n${CSV.replaceAll(',', '|')}`,
    'a BOM and CRLF': `\ufeff${CSV.replaceAll('\n', '\r\n')}`,
    'CR alone': CSV.replaceAll('\n', '\r'),
    'UTF-16': Buffer.from(`\ufeff${CSV}`, 'utf16le'),
    'Windows-1252': Buffer.from(CSV, 'latin1'),
    gzip: gzipSync(CSV),
    'titles, comments and blank rows': `Weekly export\n2026-04-01\n\n# generated\n${CSV}\n,,,\n# end\n`,
    'a header in a comment': `# ${CSV}`,
    'other names for columns': CSV.replace(/.*/, 'IOC, Malware Family ,Confidence (%),First Seen'),
    'quoted cells': CSV.replace(/[^,\n]+/g, '"$&"'),
    'defanged values': CSV.replace('one.', 'ONE[.]').replace('113.77', '113[.]77'),
    'shares and percentages': CSV.replace('80', '0.8').replace('95', '95%'),
    'dates in words, and as serial days': CSV.replace('2026-01-15', '15 Jan 2026').replace('2026-03-24', '46105'),
    'dates that only one order fits': CSV.replace('2026-01-15', '15.01.2026').replace('2026-03-24', '24/03/26'),
    'a name padded, coloured or broken': CSV.replace('Émotet', '\x1b[31mÉmotet\x1b[0m\0').replace(
      'Lumma Stealer',
      '"Lumma\n\tStealer"',
    ),
    'a table in a Markdown fence': fence(CSV),
    'JSON Lines': JSONL,
    'JSON Lines with NaN': JSONL.replaceAll('}', ',"last_seen":NaN}'),
    'a JSON list': PRETTY,
    'a JSON list in a wrapper': JSON.stringify({ count: 2, data: RECORDS }),
    'JSON with comments and trailing commas': `// exported\n${PRETTY.replaceAll('Z"', 'Z",')}`,
    'JSON in a Markdown fence': fence(PRETTY),
  }),
)('%s gives the same records', async (_, content) => {
  expect(await read(content)).toMatchObject({ records: RECORDS, rejected: 0, error: null })
})

describe('a plain list', () => {
  test('may have comments, a heading, and the lines of a hosts file', async () => {
    const list =
      '# bad\nindicator\nhxxps://one[.]example/a,b ; seen\n"пример.example",\n0.0.0.0 two.example localhost\n'
    const expected = ['https://one.example/a,b', 'xn--e1afmkfd.example', 'two.example']
    expect(await read(list, { format: 'list' })).toMatchObject({ values: expected, rejected: 0 })
    expect(await read(list.replace('indicator\n', ''))).toMatchObject({ format: 'list', values: expected })
  })

  test('that was joined to one with a heading keeps its start', async () => {
    const { values, rejections } = await read('one.test.de\ndomain\ntwo.example\n')
    expect([values, rejections]).toMatchObject([['one.test.de', 'two.example'], [{ line: 2 }]])
  })
})

describe('a STIX bundle', () => {
  const id = (type: string, n: number) => `${type}--00000000-0000-4000-8000-${String(n).padStart(12, '0')}`
  const indicator = (n: number, pattern: string, more = {}) => ({
    type: 'indicator',
    id: id('indicator', n),
    pattern,
    ...more,
  })
  const named = (type: string, name: string) => [
    {
      type: 'relationship',
      id: id('relationship', 1),
      relationship_type: 'indicates',
      source_ref: id('indicator', 1),
      target_ref: id(type, 1),
    },
    { type, id: id(type, 1), name },
  ]
  const objects = [
    indicator(1, "[url:value = 'https://one.example/it\\'s']", { confidence: 60, valid_until: '2030-01-01T00:00:00Z' }),
    indicator(2, "[ipv4-addr:value = '203.0.113.0/28'] OR [domain-name:value IN ('a.example', 'b.example')]"),
    indicator(3, `[file:hashes.'SHA-256' = '${'A'.repeat(64)}' AND file:size = 5]`),
    indicator(4, "[domain-name:value = 'half.example'] AND [ipv4-addr:value = '203.0.113.5']"),
    indicator(5, "[domain-name:value = 'revoked.example']", { revoked: true }),
    indicator(6, 'rule x {}', { pattern_type: 'yara' }),
    { type: 'domain-name', id: id('domain-name', 1), value: 'bystander.example' },
    ...named('malware', 'Émotet'),
    ...named('intrusion-set', 'Heron'),
  ]

  test.each([0, 2])(
    'gives the values that accuse by themselves, and what they indicate (indent %i)',
    async (indent) => {
      const { records, values, skipped } = await read(JSON.stringify({ type: 'bundle', objects }, null, indent))
      expect(values).toEqual(["https://one.example/it's", '203.0.113.0/28', 'a.example', 'b.example', 'a'.repeat(64)])
      expect(records[0]).toMatchObject({
        malware: 'Émotet',
        threat_actor: 'Heron',
        confidence: 60,
        expires_at: '2030-01-01T00:00:00.000Z',
      })
      expect(records[1].malware).toBeUndefined()
      expect(Object.values(skipped)).toEqual([1, 1, 1, 5])
    },
  )
})

describe('a MISP export', () => {
  const Tag = [{ name: ' misp-galaxy:threat-actor="Heron" ' }]
  const Attribute = [
    { type: 'ip-dst|port', value: '203.0.113.77|443', to_ids: true, timestamp: '1768469400' },
    { type: 'url', value: 'https://blog.example/report', to_ids: false },
    { type: 'domain', value: 'deleted.example', to_ids: true, deleted: true },
    { type: 'comment', value: 'note.example', to_ids: true },
  ]
  const file = { type: 'filename|md5', value: `a|b.exe|${'b'.repeat(32)}`, to_ids: '1' }
  const Event = { Tag, Attribute, Object: [{ Attribute: [file] }] }

  test.each([
    ['an event', { Event }],
    ['a search for events', { response: [{ Event }] }],
    ['a search for attributes', { response: { Attribute: [...Attribute, file].map((one) => ({ ...one, Tag })) } }],
  ])('of %s gives what is meant for detection', async (_, body) => {
    expect((await read(JSON.stringify(body))).records).toMatchObject([
      { value: '203.0.113.77', threat_actor: 'Heron', last_seen: '2026-01-15T09:30:00.000Z' },
      { value: 'b'.repeat(32), type: 'md5', threat_actor: 'Heron' },
    ])
  })
})

describe('a bad row is named by its line, and stops nothing', () => {
  test.each([
    ['10.0.0.1,,,', 'value is a private or reserved address'],
    ['x.example,,lots,', 'confidence must be a number'],
    ['x.example,,,2026-02-31', 'first_seen must be a date'],
    ['x.example,,,04/03/2026', 'could be 2026-03-04 or 2026-04-03: give --date-order'],
    ['x.example,"Open,,', 'A quote is not closed'],
    ['x.example,a,1,2026-01-15,more', 'The row has 5 cells, and the header 4'],
    ['#DIV/0!,,,', 'value '],
  ])('%s', async (row, reason) => {
    expect(await read(CSV.replace('203.', `${row}\n203.`))).toMatchObject({
      records: RECORDS,
      rejections: [{ line: 3, reason: expect.stringContaining(reason) }],
    })
  })

  test('in JSON Lines and in a JSON list', async () => {
    expect(await read(JSONL.replace('\n', '\n{"value":\n'))).toMatchObject({
      records: RECORDS,
      rejections: [{ line: 2 }],
    })
    expect(await read(PRETTY.replace('},', '},\n{oops},'))).toMatchObject({
      records: RECORDS,
      rejections: [{ line: 9 }],
    })
  })

  test('a row that was commented out is counted, but a password may start with #', async () => {
    expect((await read(`${CSV}#x.example,,,\n`)).skipped).toEqual({ 'row that starts with # or //': 1 })
    expect((await read('password,email,site\n#1fan,lee@corp.example,a.example\n')).imported).toBe(1)
  })

  test.each([
    ['4.11111E+15', 'rounded by a spreadsheet'],
    ['411111******1111', 'masked'],
    ['n/a', 'The card number is missing'],
  ])('the card number %s', async (pan, reason) => {
    expect((await read(`card_number,first_seen\n${pan},2026-01-15\n`)).rejections[0].reason).toContain(reason)
  })
})

test('a file that is cut off says so, and keeps the records before the cut', async () => {
  expect(await read(PRETTY.slice(0, -20))).toMatchObject({
    records: [RECORDS[0]],
    error: expect.stringContaining('cut off'),
  })
})

test.each([
  ['', 'holds no records'],
  ['value,type\n', 'holds no records'],
  ['PK\x03\x04\0\0\0\0 a workbook, or any other zip', 'save it as CSV'],
  ['<?xml version="1.0"?>\n<stix/>', 'is XML'],
  ['lee@corp.example,hunter2\nkim@corp.example,password\n', 'has no header row'],
  ['email,url,geheim\nlee@corp.example,https://a.example/login,x\n', 'Say which with --kind'],
  [`email,hash\nlee@corp.example,${'c'.repeat(32)}\n`, 'Say which with --kind'],
  ['domain,discovered\nvictim.example,2026-01-15\n', 'Say which with --kind'],
])('%j is refused whole', async (content, error) => {
  expect(await read(content)).toMatchObject({ records: [], error: expect.stringContaining(error) })
})

test('options supply what a file does not say', async () => {
  const dated = await read('value,first_seen\nx.example,04/03/2026\n', { dateOrder: 'mdy' })
  expect(dated.records[0].first_seen).toBe('2026-04-03T00:00:00.000Z')
  expect((await read('a,b\nx.example,y.example\n', { columns: { value: 'B' } })).values).toEqual(['y.example'])
  expect((await read(CSV, { columns: { malware: 'strain' } })).error).toBe('has no column strain')

  const header = ['email', 'password']
  const logins = 'lee@corp.example:one,two\nkim@corp.example:three\n'
  expect((await read(logins, { header })).rejections[0].reason).toContain('--set domain=VALUE')
  expect((await read(logins, { header, defaults: { domain: 'a.example' } })).records).toEqual(
    ['lee', 'kim'].map((name) => ({ email: `${name}@corp.example`, domain: 'a.example', session_type: 'credential' })),
  )
})

test('card hashes are not taken for file hashes', async () => {
  expect(await read(`sha256,bin,last4\n${'d'.repeat(64)},411111,42\n`)).toMatchObject({
    kind: 'card',
    records: [{ last4: '0042' }],
  })
})
