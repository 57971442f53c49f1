import { expect, test, vi } from 'vitest'
import { NotText, readText, type TextOptions } from '../../cli/read-text.ts'
import { readEnvFile } from '../../cli/runtime/env-file.ts'
import { useTerminal } from './terminal.ts'

const { write } = useTerminal()
const notices = vi.spyOn(console, 'error').mockImplementation(() => {})

const read = async (bytes: Uint8Array, options?: TextOptions) =>
  (await Array.fromAsync(readText(write('file', bytes), options))).join('')

const savers = Object.entries({
  'UTF-8': (text: string) => Buffer.from(text),
  'UTF-8 with a mark': (text: string) => Buffer.from(`\ufeff${text}`),
  'UTF-16LE': (text: string) => Buffer.from(text, 'utf16le'),
  'UTF-16BE': (text: string) => Buffer.from(text, 'utf16le').swap16(),
  'UTF-16LE with a mark': (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'UTF-16BE with a mark': (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  'Windows-1252': (text: string) => Buffer.from(text, 'latin1'),
})

test.each(savers)('%s is read, wherever its first accent comes', async (_, save) => {
  for (const before of [0, 2 ** 16 - 1, 300_000]) {
    const text = `${'one.example\n'.repeat(30_000).slice(0, before)}Émotet,Bjørn Ås,Straße\n`
    expect((await read(save(text))) === text, `after ${before} bytes`).toBe(true)
  }
})

test.each([
  'BMW.example\n',
  'ID3,value\n1,a.example\n',
  '\x1b[32m+token = one\x1b[m\n',
  'one.example\0\ntwo.example\n',
])('%j is text', async (text) => {
  expect(await read(Buffer.from(text))).toBe(text)
})

test('another code page is never read in silence', async () => {
  const cyrillic = Uint8Array.of(0xd2, 0xf0, 0xee, 0xff, 0xed, 0x0a)
  notices.mockClear()
  expect(await read(cyrillic, { encoding: 'windows-1251' })).toBe('Троян\n')
  expect(notices).not.toHaveBeenCalled()
  await read(cyrillic)
  expect(notices).toHaveBeenCalledWith(expect.stringContaining('--encoding'))
})

test('what cannot be decoded names the option', async () => {
  const joined = Buffer.concat([Buffer.from('Müller\n'.repeat(20_000)), Buffer.from('Müller\n', 'latin1')])
  await expect(read(joined)).rejects.toThrow('--encoding')
  await expect(read(Buffer.from('\xff\xfe\0\0a\0\0\0', 'latin1'))).rejects.toThrow('UTF-32')
  // The detector takes these few bytes for UTF-16, in which no value or secret would be seen.
  await expect(read(Buffer.from('name,email\nZoë Müller\0,zoe@example.com\nSam,sam@example.org\n\n'))).rejects.toThrow(
    NotText,
  )
  await expect(read(Uint8Array.of(0x89, 0x50, 0, 0, 0, 0, 1, 2, 3))).rejects.toThrow(NotText)
})

test.each(savers)('a .env in %s gives its settings', (_, save) => {
  const text = '# Zoë\r\nA=1 # one\r\n\r\n  # B=2\r\nexport C = "x # y"\r\nD=\r\nE=\'two\r\nlines\'\r\nF={"a":"é"}'
  expect(readEnvFile(write('.env', save(text)))).toEqual({ A: '1', C: 'x # y', D: '', E: 'two\nlines', F: '{"a":"é"}' })
})

test.each(['COMMERCIAL_USE true', 'COMMERCIAL_USE: true', 'set A=1', '=1', 'A="open', 'A="one" two'])(
  'the line %j of a .env is named, and not quoted',
  (line) => {
    const path = write('.env', `FIRST="1\n2"\n${line}\nLAST="3"\n`)
    expect(() => readEnvFile(path)).toThrow(/\.env: line 3 is no setting\. Write NAME=value [^=]+$/)
  },
)

test('a .env that cannot be read is named, and one that is absent is empty', () => {
  const folder = write('folder/file', '').slice(0, -'/file'.length)
  expect(() => readEnvFile(folder)).toThrow('folder is a folder.')
  expect(readEnvFile(`${folder}/.env`)).toEqual({})
})
