import { describe, expect, test } from 'vitest'
import { randomHex, sha256Hex } from '../../shared/platform/vault.ts'
import { fakeSecret } from '../../simulator/fake-secrets.ts'
import { demoBranding, otherBranding, renderParcelKit } from '../../simulator/kits.ts'
import { useStack } from '../support/use-stack.ts'
import { parseLines, useTerminal } from './terminal.ts'
import { useWire } from './wire.ts'

const stack = useStack({ seed: true })
const wire = useWire(stack)
const { redshank, runWith, json, write } = useTerminal(() => ({
  REDSHANK_URL: wire.url,
  ADMIN_TOKEN: stack.getSettings().ADMIN_TOKEN,
}))

const check = async (name: string, body: object) => (await (await stack.createCustomer()).check(name, body)).data
const match = async (...iocs: string[]) => (await check('bulk-ioc', { iocs })).results.map((one: any) => one.matched)

const [password, cookie] = [randomHex(8), randomHex(16)]
const token = fakeSecret('openai_key')
const pan = `55${'0'.repeat(13)}4`

describe('from file to verdict, with no secret on the wire', () => {
  test.each([
    {
      kind: 'indicator',
      file: `url,signature\nhxxps://lee:${password}@LURE[.]example/pay,Émotet\n`,
      ask: ['bulk-ioc', { iocs: ['https://lure.example/pay'] }],
      found: { results: [{ malware: 'Émotet', source: 'indicator.csv' }] },
    },
    {
      kind: 'session',
      file: `Login;URL;Password;Cookie\nLee@Corp.example;https://slack.com/?t=${cookie};${password};\nlee@corp.example;.github.com;;sid=${cookie}\n`,
      ask: ['session-risk', { email: 'lee@corp.example' }],
      found: { session_count: 2 },
    },
    {
      kind: 'machine_credential',
      file: `${JSON.stringify({ domain: 'corp.example', api_key: token, note: { password } })}\n`,
      ask: ['llm-credential-exposure', { domain: 'corp.example' }],
      found: { findings: [{ type: 'openai_key', llm_provider: 'openai' }] },
    },
    {
      kind: 'identity_link',
      file: `email,phone,notes\nlee@corp.example,+1 (202) 555-0111,${password}\n`,
      ask: ['identity-graph', { email: 'lee@corp.example' }],
      found: { correlated_phones: ['+12025550111'] },
    },
    {
      kind: 'card',
      file: `card number,pin\n${pan.replace(/\d{4}\B/g, '$& ')},${password}\n`,
      ask: ['card-exposure', { pan_hash: sha256Hex(pan) }],
      found: { card_exposed: true, last4: '0004' },
    },
    {
      kind: 'victim',
      file: 'website,gang,published\nhttps://www.hit.example/,OtherLocker,15 Jan 2026\n',
      ask: ['ransomware-risk', { domain: 'hit.example' }],
      found: { victim_groups: ['OtherLocker'] },
    },
    {
      kind: 'chatter',
      file: 'cve,date,link\ncve-2098-4242,2026-01-15,https://forum.example/t/2\n',
      ask: ['threat-actor', { action: 'exploit-chatter', cve_id: 'CVE-2098-4242' }],
      found: { chatter_count: 1 },
    },
  ] as const)('$kind', async ({ kind, file, ask: [name, body], found }) => {
    expect((await check(name, body)).outcome).toBe('clean')
    const { code, stdout, stderr } = await redshank('import', write(`${kind}.csv`, file), '--strict')
    expect([code, stderr]).toEqual([0, ''])
    expect(stdout).toContain(`${kind} record`)
    expect(await check(name, body)).toMatchObject({ outcome: 'flagged', ...found })

    expect(wire.requests.map((request) => JSON.parse(request.body).kind)).toEqual([kind])
    expect(wire.find(password, cookie, token.slice(-12), pan, '5500 0000')).toEqual([])
  })
})

test('from a page to a known kit, whatever brand it wears', async () => {
  await redshank('erase', '--source', 'demo')
  const ask = () => check('scamkit-fingerprint', { html: renderParcelKit(otherBranding) })
  expect((await ask()).verdict).toBe('unknown')
  const page = write('index.html', renderParcelKit(demoBranding).replaceAll('\n', '\r\n'))
  expect(await redshank('import', page)).toMatchObject({ code: 65, stderr: expect.stringContaining('family') })
  expect((await redshank('import', page, '--family', 'Courier')).code).toBe(0)
  expect(await ask()).toMatchObject({ outcome: 'flagged', verdict: 'known_kit', kit_family: 'Courier' })
})

test('a secret in the wrong place is neither sent nor printed', async () => {
  const files = [
    write(
      'cookies.json',
      JSON.stringify([{ domain: '.a.example', name: 'sid', value: cookie, email: 'kim@corp.example' }]),
    ),
    write('names.csv', `email,domain,cookie_name\nkim@corp.example,b.example,sid=${cookie}\n${password},b.example,x\n`),
    write('prints.csv', `domain,type,fingerprint,preview\ncorp.example,key,${token},${token}\n`),
    write(
      'shifted.csv',
      `password,email,site\nx,${password},kim@corp.example,c.example\ny,kim@corp.example,c.example\n`,
    ),
    write('logins.txt', `fine.example\nkim@corp.example:${password}\nhttps://a.example/login:kim:${password}\n`),
  ]
  const { stdout, stderr } = await redshank('import', ...files, '--json')
  const counts = JSON.parse(stdout).files.map((file: any) => `${file.imported}+${file.rejected}`)
  expect(counts).toEqual(['1+0', '1+1', '1+0', '1+1', '1+2'])
  expect(wire.find('kim@corp.example', password, cookie, token.slice(-12))).toEqual(['kim@corp.example'])
  expect(stdout + stderr).not.toMatch(new RegExp([password, cookie, token.slice(-12)].join('|')))
})

test('a dry run shows the records, sends nothing and needs no token', async () => {
  const input = `email,site,password\nkim@corp.example,d.example,${password}\n`
  const ending = await runWith({ input, variables: { ADMIN_TOKEN: '' } }, 'import', '-', '--dry-run', '--json')
  expect(parseLines(ending.stdout)).toEqual([
    { email: 'kim@corp.example', domain: 'd.example', session_type: 'credential' },
  ])
  expect(ending.stderr).toMatch(/would import 1 session record .*Dropped, and never sent: password/s)
  expect([ending.code, wire.requests]).toEqual([0, []])
})

test('bad rows are named by line, and fail the command only where the operator must act', async () => {
  write('mixed.txt', 'good.example\n\nco.uk\nalso-good.example\n')
  const lenient = await redshank('import', 'mixed.txt')
  expect(lenient).toMatchObject({ code: 0, stderr: expect.stringMatching(/^mixed.txt: line 3: value .*public suffix/) })
  expect(await match('good.example', 'also-good.example')).toEqual([true, true])
  expect((await redshank('import', 'mixed.txt', '--strict')).code).toBe(65)

  write('dates.csv', 'value,first_seen\ngood.example,2026-01-15\nlater.example,04/03/2026\n')
  expect((await redshank('import', 'dates.csv')).code).toBe(65)
  const second = await redshank('import', 'absent.csv', 'dates.csv', '--date-order', 'dmy')
  expect(second).toMatchObject({ code: 65, stderr: 'redshank: absent.csv does not exist.\n' })
  expect(await match('later.example')).toEqual([true])
})

test('a long file goes in batches, survives a lost reply, and can be erased by its source', async () => {
  write('long.txt', Array.from({ length: 5001 }, (_, n) => `host-${n}.example\n`).join(''))
  wire.mishaps = ['lose']
  const { files } = await json('import', 'long.txt', '--source', 'incident-7', '--no-publish')
  expect(files).toMatchObject([{ imported: 5001, error: null }])
  expect(wire.requests.map(({ body }) => JSON.parse(body).records.length)).toEqual([5000, 5000, 1])
  expect(await match('host-0.example', 'host-5000.example')).toEqual([true, true])
  expect(await stack.query('CORPUS', `SELECT value FROM publications WHERE value LIKE 'host-%'`)).toEqual([])

  expect((await redshank('erase', '--source', 'incident-7')).stdout).toBe('Erased 5,001 records.\n')
  expect(await match('host-0.example')).toEqual([false])
})

test('an import that the service refuses says that it did not end', async () => {
  const ending = await runWith({ input: 'x.example\n', variables: { ADMIN_TOKEN: 'wrong' } }, 'import', '-')
  expect(ending).toMatchObject({ code: 64, stderr: expect.stringMatching(/not imported to its end.*admin token/s) })
})

test('what is marked AMBER or RED is stored and never published, and the summary says so', async () => {
  const input = 'value,tlp,victim_ip\ncase-red.example,red,45.83.141.8\ncase-open.example,,\nsetup.exe,,\n'
  const { code, stdout } = await runWith({ input }, 'import', '-', '--tlp', 'TLP:GREEN')
  expect([code, ...stdout.trim().split('\n').slice(1)]).toEqual([
    0,
    '  Marked TLP:GREEN: 1',
    '  Marked TLP:RED: 1, stored and never published',
    '  Read: value; tlp',
    expect.stringContaining('Left out the indicators in the column victim_ip'),
    '  Skipped 1: a file name (line 4)',
  ])
  expect(await match('case-red.example')).toEqual([true])
  const published = await stack.query('CORPUS', `SELECT value FROM publications WHERE value LIKE 'case-%'`)
  expect(published).toEqual([{ value: 'case-open.example' }])
  expect((await runWith({ input }, 'import', '-', '--tlp', 'blue')).code).toBe(64)
})
