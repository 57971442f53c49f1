import { describe, expect, test } from 'vitest'
import { type Files, packTarball, packZip } from '../../../simulator/archives.ts'
import { TooLarge } from '../../platform/streams.ts'
import { MOST_FILE_BYTES, readArchive } from './archive.ts'

describe.each([
  ['tar.gz', packTarball],
  ['zip', packZip],
] as const)('%s', (format, pack) => {
  async function read(bytes: Uint8Array, progress = { sent: 0 }) {
    const body = new ReadableStream({
      pull(controller) {
        if (progress.sent >= bytes.length) return controller.close()
        controller.enqueue(bytes.subarray(progress.sent, progress.sent + 1024))
        progress.sent += 1024
      },
    })
    const files: Files = {}
    const isWhole = await readArchive(body, format, (path, text) => Object.assign(files, { [path]: text }))
    return { files, isWhole }
  }

  test('text files are read, UTF-16 too, and binary ones are not', async () => {
    const files = {
      'a/b.txt': 'é',
      'c.ps1': Buffer.from('\uFEFFhi', 'utf16le'),
      'd.png': Uint8Array.of(1, 0, 2),
      e: '',
    }
    expect(await read(await pack(files))).toEqual({
      files: { 'a/b.txt': 'é', 'c.ps1': 'hi', 'd.png': '', e: '' },
      isWhole: true,
    })
  })

  test('a text file past the limit is reported, and the next one is still read', async () => {
    const { files, isWhole } = await read(await pack({ big: 'a'.repeat(MOST_FILE_BYTES + 1), next: 'b' }))
    expect([isWhole, files.next]).toEqual([false, 'b'])
  })

  test('past the limit, UTF-16 is reported as text is, and a binary file is not', async () => {
    const wide = Buffer.from(`\uFEFF${'a'.repeat(MOST_FILE_BYTES / 2)}`, 'utf16le')
    expect((await read(await pack({ wide }))).isWhole).toBe(false)
    expect((await read(await pack({ binary: new Uint8Array(MOST_FILE_BYTES + 1) }))).isWhole).toBe(true)
  })

  test('a bomb is stopped before its end has arrived', async () => {
    const bomb = await pack({ zeros: new Uint8Array(90 * 2 ** 20) })
    const progress = { sent: 0 }
    await expect(read(bomb, progress)).rejects.toThrow(TooLarge)
    expect(progress.sent).toBeLessThan(0.85 * bomb.length)
  })

  test('a cut-off archive, an empty reply and a web page are errors', async () => {
    const whole = await pack({ a: 'a', b: Array.from({ length: 5000 }, (_, index) => index * index).join() })
    for (const bytes of [
      whole.subarray(0, whole.length / 2),
      new Uint8Array(),
      Buffer.from('<!doctype html><p>Just a moment'),
    ]) {
      await expect(read(bytes)).rejects.toThrow()
    }
  })
})
