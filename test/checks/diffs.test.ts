// Diffs that the real git prints, in each of its styles.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { getFingerprint } from '../../shared/engines/secrets/describe.ts'
import { scanDiff } from '../../shared/engines/secrets/diff.ts'
import { fakeSecret } from '../../simulator/fake-secrets.ts'
import { runGit } from '../support/git.ts'

const folder = mkdtempSync(join(tmpdir(), 'redshank-diffs-'))
afterAll(() => rmSync(folder, { recursive: true }))
const git = (...args: string[]) => runGit(folder, ...args)
const token = (seed: string) => fakeSecret('github_pat', seed)

/** Each file before and after. Some of the unchanged lines look like signs or like the marks of a diff by words. */
const FILES: Record<string, [string | Buffer | null, string | Buffer | null]> = {
  'a list.yaml': [`- one\n  gone: 1\n  key: none\n  end: é\n`, `- one\n  key: ${token('list')}\n  end: é\n`],
  'clé "q".env': [`A=${token('old')}\r\nB=${token('kept')}\r\n`, `A=${token('new')}\r\nB=${token('kept')}\r\n`],
  'deleted.env': [`TOKEN=${token('deleted')}\n`, null],
  'deleted.png': [Buffer.of(0, 9, 8), null],
  'deploy and run.ps1': [null, Buffer.from('\ufeffhello', 'utf16le')],
  'removal.env': [`PORT=80\nTOKEN=${token('removed')}\n`, 'PORT=80\n'],
  'shrunk.txt': ['use one\ntwo three\nfour five\nend\n', `use six five\n${token('shrunk')}\nend\n`],
  'tls.key': [`${fakeSecret('private_key', 'old')}\n`, `${fakeSecret('private_key', 'new')}\n`],
  'unended.txt': ['one', `one\n++ ${token('unended')}`],
  'z.js': ['const word = /[-a-z-]/\nend()\n', `const word = /[-a-z-]/\nuse('${token('last')}')\nend()\n`],
}
const ADDED = [
  ['a list.yaml', 2, token('list')],
  ['clé "q".env', 1, token('new')],
  ['shrunk.txt', 2, token('shrunk')],
  ['tls.key', 1, fakeSecret('private_key', 'new')],
  ['unended.txt', 2, token('unended')],
  ['z.js', 2, token('last')],
] as const

beforeAll(() => {
  git('init')
  for (const side of [0, 1]) {
    for (const [name, { [side]: content }] of Object.entries(FILES)) {
      if (content) writeFileSync(join(folder, name), content)
      else rmSync(join(folder, name), { force: true })
    }
    git('add', '--all')
    git('commit', '-m', 'Change things\n\n- One\n+ Two')
  }
  git('commit', '--allow-empty', '-m', 'Change nothing')
})

test.each([
  'diff HEAD~2',
  'diff HEAD~2 --color',
  'diff HEAD~2 --color --color-moved --ws-error-highlight=all',
  'diff HEAD~2 --word-diff',
  'diff HEAD~2 --word-diff --color',
  'diff HEAD~2 --word-diff=porcelain',
  'diff HEAD~2 --color-words',
  'diff HEAD~2 --no-prefix',
  'diff HEAD~2 --stat --patch',
  'diff HEAD~2 --binary',
  'diff HEAD~2 --unified=1',
  '-c diff.mnemonicPrefix -c core.quotePath=false diff HEAD~2',
  'log HEAD~2.. --patch --reverse',
  'log HEAD~2.. --patch --reverse --oneline --color',
  'format-patch HEAD~2 --stdout',
])('git %s: what it adds is found, and its binary file is named', (command) => {
  const diff = git(...command.split(' '))
  const { matches, unscanned, isMostlyUnread } = scanDiff(diff)
  expect(matches.map(({ file, line, fingerprint }) => [file, line, fingerprint])).toEqual(
    ADDED.map(([file, line, secret]) => [file, line, getFingerprint(secret)]),
  )
  expect(matches.map(({ byteOffset }) => byteOffset)).toEqual(
    ADDED.map(([, , secret]) => Buffer.from(diff).indexOf(secret.split('\n')[0] ?? '')),
  )
  expect([unscanned, isMostlyUnread]).toEqual([['deploy and run.ps1'], false])
})

test.each(['--stat', '--binary', '--color'])('a binary file alone, with %s, is unread', (option) => {
  expect(scanDiff(git('diff', 'HEAD~2', '--patch', option, '--', '*.ps1')).isMostlyUnread).toBe(true)
})

test('a log gives each finding its commit', () => {
  const { matches } = scanDiff(git('log', '--patch', '--', 'z.js', 'removal.env'))
  expect(matches.map(({ commit }) => commit)).toEqual(git('rev-parse', 'HEAD~1', 'HEAD~2').trim().split('\n'))
})
