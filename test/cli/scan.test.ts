import { expect, test } from 'vitest'
import { fakeSecret } from '../../simulator/fake-secrets.ts'
import { useTerminal } from './terminal.ts'

const { redshank, runWith, json, write } = useTerminal()
const secret = fakeSecret('github_pat')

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
  const filler = 2 ** 17 - 1500
  const dense = Array.from({ length: 3000 }, (_, n) => fakeSecret('github_pat', String(n)).padEnd(63))
  write('large.log', `${`${' '.repeat(63)}\n`.repeat(filler)}${dense.join('\n')}`)
  const { findings } = await json('scan', 'large.log')
  expect(findings.map(({ line }: any) => line)).toEqual(dense.map((_, n) => filler + n + 1))
})
