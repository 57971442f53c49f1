import { createRequire } from 'node:module'
import { Ajv } from 'ajv'
import addFormats from 'ajv-formats'
import { expect, test } from 'vitest'
import { getFingerprint } from '../../shared/engines/secrets/describe.ts'
import { fakeSecret } from '../../simulator/fake-secrets.ts'
import { GIT_VARIABLES } from '../support/git.ts'
import { useTerminal } from './terminal.ts'

const { redshank, runWith, json, write } = useTerminal(() => GIT_VARIABLES)
const secret = fakeSecret('github_pat')
const findPlaces = async (...args: string[]) =>
  (await json('scan', ...args)).findings.map(({ file, line }: any) => `${file}:${line}`)

test('a folder is flagged by file and line, without the secret, until its fingerprint is ignored', async () => {
  write('app/src/config.js', `// é\r\nconst token = '${secret}'\r\n`)
  write('app/notes.txt', Buffer.from(`\ufeff${secret}\n`, 'utf16le'))
  write('app/node_modules/x/index.js', secret)
  write('app/logo.png', Buffer.from([0x89, 0x50, 0, 0, 0, 0, 1, 2, 3]))
  const { code, stdout } = await redshank('scan', 'app')
  expect(code).toBe(1)
  expect(stdout).toMatch(
    /^app\/notes.txt:1 .*\napp\/src\/config.js:2 .*binary.*node_modules.*FLAGGED {2}2 secrets in 2 files/s,
  )
  expect(stdout).not.toContain(secret.slice(-12))
  expect((await redshank('scan', 'app', '--ignore', /sha256:\w+/.exec(stdout)?.[0] ?? '')).code).toBe(0)
})

test('standard input is clean or flagged, and nothing to read is no verdict', async () => {
  const scan = async (input: string) => (await runWith({ input }, 'scan', '-')).code
  expect([await scan('token = process.env.TOKEN'), await scan(secret), await scan('\0\0\0\0')]).toEqual([0, 1, 2])
  expect(await redshank('scan', 'absent')).toMatchObject({ code: 64, stderr: 'redshank: absent does not exist.\n' })
})

test('each secret around the edge of a window is found once, on its line', async () => {
  const filler = 2 ** 16 - 3000
  const dense = Array.from({ length: 5000 }, (_, n) => fakeSecret('github_pat', String(n)).padEnd(63))
  write('large.log', `${`${' '.repeat(63)}\n`.repeat(filler)}${dense.join('\n')}`)
  const { findings } = await json('scan', 'large.log')
  expect(findings.map(({ line }: any) => line)).toEqual(dense.map((_, n) => filler + n + 1))
})

test('a diff on standard input counts for what it adds, and a saved one for all that it holds', async () => {
  const removal = `diff --git a/app.env b/app.env\n--- a/app.env\n+++ b/app.env\n@@ -1,2 +1 @@\n PORT=80\n-TOKEN=${secret}\n`
  const scan = (input: string) => runWith({ input }, 'scan', '-')
  expect((await scan(removal)).code).toBe(0)
  expect(await scan(`${removal}@@ -9,0 +8 @@\n+${secret}\n`)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/^app.env:8 .*\nFLAGGED {2}1 secret/),
  })
  write('removal.patch', removal)
  expect(await findPlaces('removal.patch')).toEqual(['removal.patch:6'])
})

test('a binary file alone is named, is not called clean, and blocks nothing', async () => {
  write('logo.png', Buffer.from([0x89, 0x50, 0, 0, 0, 0, 1, 2, 3]))
  const input = 'diff --git a/logo.png b/logo.png\nBinary files /dev/null and b/logo.png differ\n'
  const ending = { code: 0, stdout: expect.stringMatching(/^Skipped \(binary\): logo.png\nNO VERDICT/) }
  expect(await redshank('scan', 'logo.png')).toMatchObject(ending)
  expect(await runWith({ input }, 'scan', '-')).toMatchObject(ending)
})

test('a password with an accent has one fingerprint in every encoding, and a stray byte hides nothing', async () => {
  const text = `# Zoë\r\nURL=postgres://shop:Grün${secret.slice(4, 20)}@db.corp.example/shop\r\n`
  write('saved/utf-8', text)
  write('saved/utf-8-marked', `\ufeff${text}`)
  write('saved/utf-16le', Buffer.from(text, 'utf16le'))
  write('saved/utf-16be-marked', Buffer.from(`\ufeff${text}`, 'utf16le').swap16())
  write('saved/windows-1252', Buffer.from(text, 'latin1'))
  const { findings } = await json('scan', 'saved')
  expect(findings).toMatchObject(Array(5).fill({ line: 2, fingerprint: findings[0].fingerprint }))

  write('mixed.log', Buffer.concat([Buffer.from('Müller\n'.repeat(20_000)), Buffer.from(`ü\n${secret}`, 'latin1')]))
  expect(await findPlaces('mixed.log')).toEqual(['mixed.log:20002'])
})

test('a comment allows its own line or the next, and no other', async () => {
  const lines = [
    `${secret} # redshank:allow`,
    secret,
    `${secret} // redshank:allow-next-line`,
    secret,
    `${secret} redshank:allowance`,
  ]
  write('allowed.txt', lines.join('\r\n'))
  expect(await json('scan', 'allowed.txt')).toMatchObject({
    findings: [{ line: 2 }, { line: 3 }, { line: 5 }],
    ignored_count: 2,
  })
  write('allowed.txt', lines.join('\r'))
  expect(await findPlaces('allowed.txt')).toHaveLength(5)
})

test('--min-confidence high leaves out what a generic rule found', async () => {
  write('mixed.env', `PASSWORD=${secret.slice(4, 28)}\nTOKEN=${secret}\n`)
  expect((await redshank('scan', 'mixed.env')).stdout).toMatch(/^mixed.env:1 .*\(low confidence\)/)
  expect(await json('scan', 'mixed.env', '--min-confidence', 'HIGH')).toMatchObject({
    findings: [{ line: 2, confidence: 'high' }],
    ignored_count: 1,
  })
})

test('--exclude and --gitignore leave out paths, and name them', async () => {
  for (const name of ['a.env', 'b.txt', 'build/c.txt', 'src/build.txt', 'src/d.env']) write(`site/${name}`, secret)
  expect(await findPlaces('site', '--exclude', '*.env', '--exclude', 'build/')).toEqual([
    'site/b.txt:1',
    'site/src/build.txt:1',
  ])
  expect(await findPlaces('site', '--exclude', './site/src', '--exclude', '/b*')).toEqual(['site/a.env:1'])

  write('site/.gitignore', 'build/\n*.env\n')
  write('site/src/.gitignore', '!d.env\n')
  expect(await findPlaces('site')).toHaveLength(5)
  expect(await json('scan', 'site', '--gitignore')).toMatchObject({
    findings: [{ file: 'site/b.txt' }, { file: 'site/src/build.txt' }, { file: 'site/src/d.env' }],
    skipped: ['site/a.env', 'site/build'].map((path) => ({ path, reason: '.gitignore' })),
  })
})

test('a baseline keeps a known secret quiet when it moves in its file, but not in another file or a new one', async () => {
  const path = write('known/old.env', secret)
  // As PowerShell's `>` saves it.
  write('baseline.json', Buffer.from(`\ufeff${(await redshank('scan', path, '--json')).stdout}`, 'utf16le'))
  write('known/old.env', `\n\n${secret}`)
  expect(await redshank('scan', './known', '--baseline', 'baseline.json')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('1 in the baseline'),
  })
  write('known/old.env', `${secret}\n${fakeSecret('npm_token')}`)
  write('known/copy.env', secret)
  expect(await findPlaces('known', '--baseline', 'baseline.json')).toEqual(['known/copy.env:1', 'known/old.env:2'])

  for (const [file, cause] of Object.entries({ absent: 'does not exist', [path]: 'is no baseline' })) {
    const ending = await redshank('scan', 'known', '--baseline', file)
    expect(ending).toMatchObject({ code: 64, stderr: expect.stringContaining(`${file} ${cause}`) })
  }
})

test('SARIF passes its schema, and gives each place without the secret', async () => {
  write('report/a b#[1].env', `\n${secret}\n${fakeSecret('npm_token')}\n${secret}`)
  write('report/[logo](x).png', Buffer.from([0x89, 0x50, 0, 0, 0, 0, 1, 2, 3]))
  const { code, stdout } = await redshank('scan', 'report', '--sarif')
  const log = JSON.parse(stdout)

  const schema = createRequire(import.meta.url)('@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json')
  const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false }))
  const isValid = ajv.compile({ ...schema, $schema: undefined, id: undefined })
  expect([isValid(log), isValid.errors]).toEqual([true, null])
  expect(isValid({ ...log, runs: [{ ...log.runs[0], results: [{ level: 'grave' }] }] })).toBe(false)

  const [{ tool, results }] = log.runs
  expect([code, tool.driver.rules.map(({ id }: any) => id)]).toEqual([1, ['github_pat', 'npm_token']])
  expect(results).toHaveLength(3)
  expect(results[0]).toMatchObject({
    ruleId: 'github_pat',
    level: 'error',
    locations: [
      { physicalLocation: { artifactLocation: { uri: 'report/a%20b%23%5B1%5D.env' }, region: { startLine: 2 } } },
    ],
    partialFingerprints: { 'secretDigest/v1': getFingerprint(secret) },
  })
  expect(stdout).not.toContain(secret.slice(-12))
})
