import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { fakeSecret } from '../../../simulator/fake-secrets.ts'
import { DiffReader } from './diff/reader.ts'
import { hasDiffHeaders, requireDiff, scanDiff } from './diff.ts'

const token = fakeSecret('github_pat')
const findPlaces = (diff: string) => scanDiff(diff).matches.map(({ file, line }) => `${file}:${line}`)

test.each(['\n', '\r\n'])('only the added lines of a diff are scanned, with line ending %j', (eol) => {
  const key = fakeSecret('private_key').split('\n')
  const diff = [
    '\uFEFF--- a/one.txt',
    '+++ b/one.txt',
    '@@ -10,2 +20,3 @@ é',
    ` ${fakeSecret('npm_token')}`,
    `-${fakeSecret('slack_bot')}`,
    '+plain',
    `+++ ${token}`,
    '--- /dev/null',
    '+++ "b/cl\\303\\251.pem"',
    '@@ -0,0 +1,6 @@',
    '+',
    ...key.map((line) => `+${line}`),
  ].join(eol)
  expect(scanDiff(diff).matches).toMatchObject([
    { file: 'one.txt', type: 'github_pat', line: 22, byteOffset: Buffer.from(diff).indexOf(token) },
    { file: 'clé.pem', type: 'private_key', line: 2, byteOffset: Buffer.from(diff).indexOf(key[0]) },
  ])
})

test.each([
  ['no headers', ` ${token}\n-${token}\n+${token}\n`, ['null:2']],
  ['no numbers', `--- a/x\n+++ b/x\n@@ @@\n-${token}\n+${token}\n`, ['x:1']],
  ['too small a count', `--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n+${token}\n`, ['x:2']],
  ['a wrong count, and what looks like a mark', `--- a/x\n+++ b/x\n@@ -1,9 +1,9 @@\n /[-a-]/\n+${token}\n`, ['x:2']],
  ['text before it', `- ${token}\n\n--- a/x\n+++ b/x\n@@ -1 +0,0 @@\n-${token}\n`, ['null:1']],
  ['two parents', `diff --cc x\n@@@ -1,2 -1,1 +1,2 @@@\n- ${token}\n  ${token}\n++${token}\n`, ['x:2']],
])('a diff with %s loses nothing that it adds', (_, diff, places) => {
  expect(findPlaces(requireDiff(diff))).toEqual(places)
})

test('a hunk of many windows, with a very long line, gives each secret once', () => {
  const rows = Array.from({ length: 400_000 }, (_, n) => (n % 1000 === 0 ? `+${token}` : '+'))
  rows[500] = `+${' '.repeat(5 * 2 ** 20)}`
  expect(findPlaces(`+++ b/x\n@@ -0,0 +1,400000 @@\n${rows.join('\n')}`)).toEqual(
    Array.from({ length: 400 }, (_, n) => `x:${1000 * n + 1}`),
  )
})

test('where a diff is cut into pieces changes nothing', () => {
  const diff = `commit 0123abc\n\n    ${token}\n\ndiff --git a/é b/é\n@@ -1 +1,2 @@\n ü\n+${token}\n`
  const whole = scanDiff(diff).matches
  expect(whole).toMatchObject([
    { commit: '0123abc', file: null },
    { commit: '0123abc', file: 'é', line: 2 },
  ])
  const property = fc.property(fc.integer({ min: 1, max: diff.length }), (size) => {
    const matches: object[] = []
    const reader = new DiffReader({ onMatch: (match, place) => matches.push({ ...match, ...place }), onBinary() {} })
    for (let at = 0; at < diff.length; at += size) reader.write(diff.slice(at, at + size))
    reader.end()
    expect(matches).toEqual(whole)
  })
  fc.assert(property, { seed: 1 })
})

test('the notice of a binary file in a diff of two folders names it', () => {
  const diff = requireDiff('Binary files old/a.bin and new/a.bin differ\n')
  expect(scanDiff(diff)).toMatchObject({ unscanned: ['new/a.bin'], isMostlyUnread: true })
})

test('a diff whose lines end in a bare CR is not read as one long header', () => {
  const diff = `diff --git a/x b/x\r--- a/x\r+++ b/x\r@@ -0,0 +1 @@\r+${token}\r\n`
  expect(hasDiffHeaders(diff)).toBe(false)
  expect(() => requireDiff(diff)).toThrow('line ends')
})

test('plain text is not taken for a diff with nothing added', () => {
  expect(() => requireDiff(`keys:\n- ${token}`)).toThrow('not a unified diff')
  expect(requireDiff('')).toBe('')
})
