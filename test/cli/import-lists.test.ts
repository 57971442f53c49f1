import { describe, expect, test } from 'vitest'
import { useImporter } from './importer.ts'

const read = useImporter()
const BOTH = ['one.example', 'two.example']

test.each([
  ['wildcards', '*.one.example\n*://two[.]example/*\nads*.partner.example\n', 1],
  [
    'an adblock list',
    `[Adblock Plus 2.0]\n! Title: List\n||one.example^\n||two.example^$all\n@@||bank.example^\nnews.example##.ad
||cdn.example^$script,domain=a.example|b.example\n||shop.example^$badfilter\n||ads.\n`,
    5,
  ],
  ['a hosts file', '127.0.0.1 localhost\n0.0.0.0\tone.example two.example # seen\n', 0],
  ['dnsmasq', 'address=/one.example/0.0.0.0\nlocal=/two.example/\nserver=/corp.example/203.0.113.53\n', 1],
  [
    'a policy zone',
    '$TTL 60\n@ IN SOA a. b. 1 2 3 4 5\none.example CNAME .\n*.two.example 60 IN CNAME .\nbank.example CNAME rpz-passthru.\n',
    1,
  ],
  ['a list with an allowed part', 'one.example\n# Whitelist\nbank.example\n\n[blocked]\ntwo.example\n', 1],
  ['remarks', 'one.example # imitates a legitimate bank\nbank.example # false positive\ntwo.example (C2)\n', 1],
  ['file names', 'one.example\nhelper.dll\nsetup.exe\nWin.Trojan.Quill-1001-0\nconfig.py\ntwo.example\n', 4],
  ['services that anyone asks', 'one.example\napi.ipify.org\nhttps://www.virustotal.com/gui/x\ntwo.example\n', 2],
  ['allow and deny', JSON.stringify({ version: 2, whitelist: ['bank.example'], blacklist: BOTH }), 1],
  ['nested lists', JSON.stringify({ allow: { domains: ['bank.example'] }, deny: { domains: BOTH } }), 1],
  ['a list of another name', JSON.stringify({ blocklist: BOTH, fuzzylist: ['bank.example'] }, null, 2), 1],
  ['two lists', JSON.stringify({ data: ['one.example'], domains: ['*.two.example'], references: ['a.example'] }), 1],
])('%s gives what it blocks, and counts the rest', async (_, content, skips) => {
  const { values, skipped, rejected } = await read(content)
  expect([values, rejected]).toEqual([BOTH, 0])
  expect(Object.values(skipped).reduce((sum, count) => sum + count, 0)).toBe(skips)
})

test('an allow list gives nothing, and says why', async () => {
  expect(await read('{"whitelist": ["payroll.example", "bank.example"]}')).toMatchObject({
    values: [],
    skipped: { 'in an allow list': 2 },
    error: expect.stringContaining('in an allow list'),
  })
})

test('a file that is named as an allow list needs --kind', async () => {
  expect(await read('bank.example\n', {}, 'Allow-List.txt')).toMatchObject({
    values: [],
    error: expect.stringContaining('--kind indicator'),
  })
  expect((await read('one.example\n', { kind: 'indicator' }, 'Allow-List.txt')).imported).toBe(1)
})

test('a name that is a domain and a file waits for its flag, unless the list tells', async () => {
  const list = 'invoice.zip\nlure[.]zip\n||drop.sh^\n'
  const { values, skipped_lines } = await read(list)
  expect(values).toEqual(['lure.zip', 'drop.sh'])
  expect(Object.entries(skipped_lines)).toEqual([[expect.stringContaining('--include ambiguous'), [1]]])
  expect((await read(list, { include: ['ambiguous'] })).imported).toBe(3)
})

describe('a table', () => {
  const hash = 'a1'.repeat(32)

  test.each([
    ['Indicator_type,Data,Note\ndomain,one[.]example,C2\ndomain_port,two.example:8080,\n', BOTH],
    ['Indicator,Data,Notes\nDescription,From a report,https://blog.example/a\nDomain,one.example,\n', ['one.example']],
    ['type,value\nfilename,invoice.zip\nfile,run.sh\ndomain,setup.exe\ndomain,lure.zip\n', ['lure.zip']],
    ['type,value\ndomain,hxxps://hacked[.]example/x.php\n', ['https://hacked.example/x.php']],
    [
      `domain,ip,sha256\none.example,45.83.141.7,${hash}\n,45.83.141.8,\n`,
      ['one.example', '45.83.141.7', hash, '45.83.141.8'],
    ],
    [`SHA256,Type,C2 Server\n${hash},PE32,one.example\n`, [hash, 'one.example']],
    ['domain,url\none.example,https://one.example/a\n', ['one.example', 'https://one.example/a']],
    ['domain\n"one.example, two.example"\n', BOTH],
    ['ioc,url\none.example,https://blog.example/a\n', ['one.example']],
    ['indicator,classification\none.example,phishing\nbank.example,Legitimate\n', ['one.example']],
    [
      'domain,is_malicious,allowed\none.example,true,no\nbank.example,false,no\nshop.example,true,yes\n',
      ['one.example'],
    ],
    [`hash,note\n${hash},loaded by a legitimate program\n${'b2'.repeat(32)},"clean loader, abused"\n`, [hash]],
    ['type,value,url\nfilename,a.exe,https://blog.example/a\nmutex,m,https://blog.example/a\n', []],
    ['value,to_ids\none.example,1\nbank.example,0\n', ['one.example']],
    [
      `category,type,value,to_ids\nPayload delivery,filename|sha256,a.exe|${hash},1\nOther,link,https://blog.example/,1\n`,
      [hash],
    ],
    [
      `{"domain":"one.example","ips":["45.83.141.7"],"verdict":"malicious"}\n{"domain":"bank.example","verdict":"benign"}\n`,
      ['one.example', '45.83.141.7'],
    ],
  ])('%j', async (content, values) => {
    expect(await read(content)).toMatchObject({ values, rejected: 0 })
  })

  test.each([
    ['ip,country,url\n45.83.141.8,NL,https://lookup.example/check/45.83.141.8\n', '--column value=ip,'],
    ['src_ip,dst_ip\n45.83.141.8,45.83.141.9\n', '--column value=src_ip'],
    [`sha256,hostname\n${hash},desk.corp.example\n`, '--column value=sha256,'],
    ['date,Seen at host\n2026-01-15,one.example\n', '--column "value=Seen at host"'],
    ['email;haslo\npat@example.com;x\n', '--kind'],
    ['value;kata sandi\npat@example.com;x\n', '--kind'],
    ['url,usuario,clave\nhttps://bank.example/,pat,x\n', '--kind'],
    ['service,description\nspooler,Printing\n', 'has no column of indicators'],
  ])('%j asks for a flag', async (content, flag) => {
    expect(await read(content)).toMatchObject({ values: [], error: expect.stringContaining(flag) })
  })

  test('names the columns that it leaves out, and --column chooses several', async () => {
    const table = 'ip,victim_ip,resolved\n45.83.141.7,45.83.141.8,one.example\n'
    expect(await read(table)).toMatchObject({
      values: ['45.83.141.7'],
      columns: { ip: 'value', victim_ip: null, resolved: null },
      left_out_columns: {
        victim_ip: expect.stringContaining('victims'),
        resolved: expect.stringContaining('does not say'),
      },
    })
    expect((await read(table, { columns: { value: 'ip,resolved' } })).values).toEqual(['45.83.141.7', 'one.example'])
  })
})

test('MISP attributes without to_ids need a flag, which still leaves out context', async () => {
  const Attribute = [
    { type: 'domain', category: 'Network activity', value: 'one.example' },
    { type: 'url', category: 'External analysis', value: 'https://blog.example/a' },
    { type: 'md5', category: 'Payload delivery', value: 'c3'.repeat(16), comment: 'Legitimate updater' },
  ].map((one) => ({ ...one, to_ids: false }))
  const event = JSON.stringify({ Event: { Attribute } })
  expect(Object.keys((await read(event)).skipped)[0]).toContain('--include without-to-ids')
  expect((await read(event, { include: ['without-to-ids'] })).values).toEqual(['one.example'])
})
