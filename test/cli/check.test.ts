import { beforeEach, describe, expect, test } from 'vitest'
import { readValues } from '../../cli/check/values.ts'
import { listFields } from '../../client/fields.ts'
import { cast } from '../../simulator/cast.ts'
import { fakeSecret } from '../../simulator/fake-secrets.ts'
import type { Customer } from '../support/stack.ts'
import { useStack } from '../support/use-stack.ts'
import { parseLines, useTerminal } from './terminal.ts'
import { useWire } from './wire.ts'

const stack = useStack({ seed: true })
const wire = useWire(stack)
let customer: Customer
beforeEach(async () => {
  customer = await stack.createCustomer()
})
const { redshank, runWith, json, write } = useTerminal(() => ({
  REDSHANK_URL: wire.url,
  REDSHANK_API_KEY: customer.key,
}))

const listBodies = () =>
  wire.requests.filter(({ path }) => path.includes('/metered/')).map(({ body }) => JSON.parse(body))

test.each([
  [['breach', cast.cleanEmail], 0, /^CLEAN {2}sam@example.org\n/, 1],
  [['breach', cast.exposedEmail], 1, /^FLAGGED .*- name: ExampleShop/s, 1],
  [['sim-swap', cast.silentPhone], 2, /^NO VERDICT .*no swap data/s, 0],
  [['sim-swap', cast.cleanPhone, cast.silentPhone], 2, /^CLEAN .*\nNO VERDICT /, 1],
  [['sim-swap', cast.silentPhone, cast.swappedPhone], 1, /^NO VERDICT .*\nFLAGGED /s, 1],
  [['scan-url', cast.badUrl], 1, /^FLAGGED .*verdict: malicious/s, 1],
  [['breach', ''], 64, /^NO VERDICT {2}value 1\n {2}The email /, 0],
  [['breach', cast.cleanEmail, '--key', 'wrong'], 64, /API key is invalid/, 0],
])('check %j exits with %i', async (args, code, output, charges) => {
  expect(await redshank('check', ...args)).toMatchObject({ code, stdout: expect.stringMatching(output) })
  expect(await customer.charges()).toHaveLength(charges)
})

test('a degraded answer, and a service that is not there, are no verdict', async () => {
  stack.simulator.fail('goplus', '500')
  const degraded = await redshank('check', 'wallet-risk', `0x${'12'.repeat(20)}`)
  expect(degraded).toMatchObject({ code: 2, stdout: expect.stringContaining('Incomplete, without goplus (failed)') })
  wire.mishaps = [{ status: 404, body: '<html>' }]
  const absent = await redshank('check', 'breach', cast.cleanEmail)
  expect(absent).toMatchObject({ code: 2, stdout: expect.stringContaining('not as Redshank does') })
})

test('alone it lists the checks, and with a name alone that check’s fields', async () => {
  expect((await redshank('check')).stdout).toMatch(/^breach +\$0.10 /m)
  expect(await redshank('check', 'scan-wallet')).toMatchObject({
    code: 64,
    stderr: expect.stringMatching(/chain_id +number or string/),
  })
})

test('values find their fields, and other fields are given by name or from a file', async () => {
  const secret = fakeSecret('github_pat')
  write('config.js', `\n${secret}\n`)
  await redshank('check', 'cve-identity-risk', cast.cleanDomain, cast.exploitedCve)
  await redshank('check', 'scan-wallet', cast.sanctionedWallet, 'chain_id=56')
  await redshank('check', 'asset-intel', 'action=register', '*.corp.example', '203.0.113.0/28')
  const scanned = await json('check', 'secret-scan-text', 'content=@config.js')
  expect(listBodies().slice(0, 3)).toEqual([
    { domain: cast.cleanDomain, cve_id: cast.exploitedCve },
    { address: cast.sanctionedWallet, chain_id: '56' },
    { action: 'register', assets: ['corp.example', '203.0.113.0/28'] },
  ])
  expect(scanned).toMatchObject({ outcome: 'flagged', data: { findings: [{ line: 2 }] } })
  expect(await customer.charges()).toHaveLength(4)
})

describe('a file of values', () => {
  test('gives a line for each in order, and what is no value stays on this machine', async () => {
    const input = `${cast.exposedEmail}\n\nlee@corp.example:hunter2\n${cast.cleanEmail}\n`
    const { code, stdout, stderr } = await runWith({ input }, 'check', 'breach', '--file', '-', '--json')
    expect(parseLines(stdout)).toMatchObject([
      { value: cast.exposedEmail, outcome: 'flagged', data: { breach_count: 2 } },
      { value: 'line 3', outcome: 'unknown', status: 400 },
      { value: cast.cleanEmail, outcome: 'clean' },
    ])
    expect([code, stderr]).toEqual([1, '3 results: 1 flagged, 1 clean, 1 without a verdict.\n'])

    const pan = '4'.padEnd(16, '1')
    expect((await redshank('check', 'card-exposure', pan)).code).toBe(64)
    expect(wire.find('hunter2', pan)).toEqual([])
  })

  test('shares calls where the check takes a list, and a bad line spoils none', async () => {
    const hosts = Array.from({ length: 101 }, (_, n) => `host-${n}.example`)
    const { code, stdout } = await redshank(
      'check',
      'bulk-ioc',
      '--file',
      write('iocs.txt', ['not one', ...hosts].join('\n')),
    )
    expect(
      listBodies()
        .map(({ iocs }) => iocs.length)
        .sort(),
    ).toEqual([1, 100])
    expect(stdout.match(/^\w.*/gm)).toEqual([
      'NO VERDICT  line 1',
      'CLEAN  line 2 to line 101',
      'CLEAN  host-100.example',
    ])
    expect(code).toBe(2)
  })

  test('waits out Retry-After, says so, pays once for each value, and gives a reason beside a flag', async () => {
    const throttled = (status: number, seconds: string) => ({ status, headers: { 'retry-after': seconds } })
    wire.mishaps = [null, throttled(429, '1'), 'lose', ...Array(4).fill(throttled(502, '1'))]
    write('emails.txt', [cast.exposedEmail, cast.cleanEmail, cast.exposedEmail].join('\n'))
    const { code, stdout, stderr } = await redshank('check', 'breach', '--file', 'emails.txt', '--concurrency', '1')
    expect(stdout).toMatch(/^FLAGGED {2}pat@example.com {2}\w+: In the breach of .* \(and 1 more\)\nCLEAN .*\nFLAGGED/)
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^Waiting 1 s.*2 flagged, 1 clean/s)])
    expect(await customer.charges()).toHaveLength(2)

    wire.mishaps = [null, throttled(429, '3600')]
    expect(await redshank('check', 'breach', '--file', write('one.txt', cast.cleanEmail))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('Not waiting 3600 s'),
    })
  })

  test('may be a report, of which only the indicators are sent', async () => {
    const report = `Incident notes\n\nDomains\nThe mail linked to hxxps://bad[.]example/login, and dropped setup.exe.\n- ${cast.badIp} (C2)\n`
    const { code, stdout, stderr } = await runWith({ input: report }, 'check', 'bulk-ioc', '--file', '-')
    expect(listBodies()).toEqual([{ iocs: [cast.badUrl, cast.badIp] }])
    expect([code, stderr]).toEqual([1, expect.stringContaining('is a file name: setup.exe')])
    expect(stdout).toContain(`  ${cast.badUrl}: ${cast.malware}; ${cast.badIp}: ${cast.malware}\n`)
  })

  test('stops sending when the credit runs out', async () => {
    customer = await stack.createCustomer({ credits_usd: 0.1 })
    write('emails.txt', ['a', 'b', 'c', 'd'].map((name) => `${name}@example.org`).join('\n'))
    const { code, stderr } = await redshank('check', 'breach', '--file', 'emails.txt', '--concurrency', '1')
    expect([code, listBodies().length]).toEqual([2, 2])
    expect(stderr).toContain('1 clean, 3 without a verdict')
  })

  test.each([
    ['secret-scan-text', 'a\nb\n', 'content=@'],
    ['dependency-risk', '{\n"dependencies": {}\n}', 'is JSON'],
    ['breach', 'domain,first_seen\na.example,2026-01-15\n', 'Name one of them with --column'],
    ['breach', '# nobody\n', 'holds no values'],
  ])('that does not suit %s is refused before any charge', async (name, content, message) => {
    const ending = await redshank('check', name, '--file', write('values', content))
    expect(ending).toMatchObject({ code: 64, stderr: expect.stringContaining(message) })
    expect(listBodies()).toEqual([])
  })

  const read = async (name: string, content: string | Uint8Array, column?: string) => {
    const listing = (await stack.post('/v1/checks')).data.checks.find((one: any) => one.name === name)
    return (
      await readValues(write('values', content), listFields(listing), { column: column ? [column] : undefined })
    ).map((one: any) => one.text)
  }

  test.each([
    ['a list with comments', '# staff\r\n"pat@example.com",\r\n sam@example.org # left\r\n'],
    ['a list with a heading, in UTF-16', Buffer.from('\ufeffE-mail\npat@example.com\nsam@example.org', 'utf16le')],
    [
      'a table with a title',
      'Staff\n\nName;Email Address;Password\n"Doe; Pat";pat@example.com;x\nSam;sam@example.org;y\n',
    ],
    ['a named column', 'email,backup\nx@example.org,pat@example.com\ny@example.org,sam@example.org\n', 'Backup'],
  ])('may be %s', async (_, content, column?: string) => {
    expect(await read('breach', content, column)).toEqual([cast.exposedEmail, cast.cleanEmail])
  })

  test.each([
    ['Team,Domain\n#finance,a.example\nSales,b.example\n'],
    ['a.example ; b.example\n'],
    ['a.example\nDomain\nb.example\n'],
    ['Domain (old),Domain (new)\nc.example,a.example\nd.example,b.example\n', 'Domain (new)'],
  ])('of domains loses none either: %#', async (content, column?: string) => {
    expect((await read('cert-expiry', content, column)).filter((text) => text !== 'Domain')).toEqual([
      'a.example',
      'b.example',
    ])
  })

  test('that is a manifest is sent whole, with its name', async () => {
    const ending = await redshank('check', 'dependency-risk', '--file', write('requirements.txt', 'example-reqeusts\n'))
    expect(ending.code).toBe(1)
    expect(listBodies()).toMatchObject([
      { manifest: 'example-reqeusts\n', filename: expect.stringMatching(/requirements\.txt$/) },
    ])
  })

  test('of packages loses none that is named like a column', async () => {
    const packages = ['cookie', '@scope/name', 'manifest', 'left-pad']
    expect(await read('dependency-risk', packages.join('\n'))).toEqual(packages)
  })
})

test('a second file, or a second value for one field, is refused and does not displace the first', async () => {
  write('exposed.txt', cast.exposedEmail)
  write('clean.txt', cast.cleanEmail)
  for (const [args, message] of [
    [['breach', '--file', 'exposed.txt', '--file', 'clean.txt'], 'Give --file once'],
    [['breach', `email=${cast.exposedEmail}`, `email=${cast.cleanEmail}`], 'email is given twice'],
    [['bulk-ioc', `iocs=${cast.badDomain}`, `iocs=["${cast.cleanDomain}"]`], 'iocs is given twice'],
  ] as const) {
    expect.soft(await redshank('check', ...args)).toMatchObject({ code: 64, stderr: expect.stringContaining(message) })
  }
  expect(listBodies()).toEqual([])
})
