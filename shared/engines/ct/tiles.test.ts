import { X509Certificate } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { writeCertificate, writeCheckpoint, writeDataTile, writeNamesTile } from '../../../simulator/ct-tiles.ts'
import { getSharedPath, hasSharedData, readShared } from '../../../test/support/shared-data.ts'
import { readCertificateNames } from './certificate.ts'
import { readCheckpoint } from './checkpoint.ts'
import { getTilePath, readDataTile, readNamesTile } from './tiles.ts'

const many = Array.from({ length: 40 }, (_, at) => `host-${at}.example`)
const entries = [
  { names: ['a.example', '*.a.example'], at: 1 },
  { names: many, isFinal: true, at: 2 },
  { names: ['c.example'], at: 3 },
]
const names = entries.map((entry) => entry.names)

test.each([
  [5, 256, 'tile/data/005'],
  [1000, 1, 'tile/data/x001/000.p/1'],
  [1234067, 256, 'tile/data/x001/x234/067'],
])('tile %i of width %i is at %s', (index, width, path) => {
  expect(getTilePath('data', index, width)).toBe(path)
})

test('a checkpoint gives the size of its log, unless it is cut short or a web page', () => {
  const checkpoint = writeCheckpoint('log.example', 820_495_916)
  expect([checkpoint, writeCheckpoint('log.example', 0)].map(readCheckpoint)).toEqual([820_495_916, 0])
  expect([checkpoint.slice(0, 17), '<html>\n404\n</html>\n', ''].map(readCheckpoint)).toEqual([null, null, null])
})

test.each([
  ['names', writeNamesTile(entries), readNamesTile],
  ['data', writeDataTile(entries), readDataTile],
])('a %s tile gives its names, and a damaged one those that are left', (_, tile, read) => {
  expect(read(tile, 3)).toEqual({ entries: names, isSound: true })
  const cut = read(tile.subarray(0, -10), 3)
  expect([cut.entries.filter(Boolean), cut.isSound]).toEqual([names.slice(0, 2), false])
  for (const [bytes, width] of [
    [tile, 2],
    [tile, 4],
    [Buffer.from('<html>Busy</html>'), 1],
    [Buffer.from('{"error":"busy"}'), 1],
    [Buffer.alloc(0), 1],
  ] as const) {
    expect(read(bytes, width).isSound).toBe(false)
  }
})

test('one certificate that is no DER costs only its own names', () => {
  const tile = writeDataTile(entries)
  tile[8 + 2 + 32 + 3 + 1] = 0x84
  expect(readDataTile(tile, 3)).toEqual({ entries: [null, ...names.slice(1)], isSound: true })
})

test("the simulator's certificates read the same in OpenSSL", () => {
  const certificate = writeCertificate(many)
  expect(new X509Certificate(certificate).subjectAltName).toBe(many.map((name) => `DNS:${name}`).join(', '))
  expect(readCertificateNames(certificate, 'whole')).toEqual(many)
})

test.skipIf(!hasSharedData).each([
  ['data-000.bin', 'names-000.jsonl', 256],
  ['data-003.p10.bin', 'names-003.p10.jsonl', 10],
])('the real %s holds the names that its log published in %s', (data, published, width) => {
  const load = (name: string) => readFileSync(getSharedPath(`formats/ct/${name}`))
  const tile = readDataTile(load(data), width)
  expect(tile.isSound).toBe(true)
  expect(tile.entries.flat().length).toBeGreaterThanOrEqual(width)
  expect(tile).toEqual(readNamesTile(load(published), width))
  expect(readCheckpoint(readShared('formats/ct/checkpoint.txt'))).toBe(820_495_916)
})
