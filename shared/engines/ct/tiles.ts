// The tiles of a static Certificate Transparency log (c2sp.org/static-ct-api), and Sunlight's tiles of names.
import { isObject } from '../../platform/is-object.ts'
import { readCertificateNames } from './certificate.ts'

export const TILE_WIDTH = 256

export type TileKind = 'names' | 'data'

export interface Tile {
  /** The names in each entry, as far as the tile could be read; null for an entry that could not be. */
  entries: (string[] | null)[]
  /** It has as many entries as it should, and nothing else. */
  isSound: boolean
}

/** Below the log's monitoring prefix: `tile/data/x001/x234/067`, with `.p/10` after it for an unfinished tile. */
export function getTilePath(kind: TileKind, index: number, width: number): string {
  const digits = String(index)
  const groups = digits.padStart(3 * Math.ceil(digits.length / 3), '0').replace(/\d{3}(?=\d)/g, 'x$&/')
  return `tile/${kind}/${groups}${width < TILE_WIDTH ? `.p/${width}` : ''}`
}

export function readNamesTile(bytes: Uint8Array, width: number): Tile {
  const lines = new TextDecoder()
    .decode(bytes)
    .trimEnd()
    .split('\n', width + 1)
  const entries = lines.slice(0, width).map(readNamesLine)
  return { entries, isSound: lines.length === width && !entries.includes(null) }
}

function readNamesLine(line: string): string[] | null {
  try {
    const entry: unknown = JSON.parse(line)
    if (!isObject(entry) || typeof entry.Timestamp !== 'number') return null
    const names = [entry.DNS ?? [], (isObject(entry.Subject) && entry.Subject.CommonName) || []].flat()
    return names.every((name) => typeof name === 'string') ? [...new Set(names)] : null
  } catch {
    return null
  }
}

const ENTRY_TYPE = { certificate: 0, precertificate: 1 }
const BYTES = { timestamp: 8, type: 2, issuerHash: 32, certificateLength: 3, listLength: 2 }

/** A certificate that cannot be read leaves the tile sound, since the log holds what it was given. */
export function readDataTile(bytes: Uint8Array, width: number): Tile {
  let at = 0
  const takeNumber = (size: number) => {
    at += size
    return bytes.subarray(at - size, at).reduce((number, byte) => 256 * number + byte, 0)
  }
  const takeField = (lengthSize: number) => {
    const length = takeNumber(lengthSize)
    at += length
    return bytes.subarray(at - length, at)
  }

  const entries: Tile['entries'] = []
  while (entries.length < width) {
    at += BYTES.timestamp
    const type = takeNumber(BYTES.type)
    const isPrecertificate = type === ENTRY_TYPE.precertificate
    if (isPrecertificate) at += BYTES.issuerHash
    const certificate = takeField(BYTES.certificateLength)
    // The leaf's extensions, the whole precertificate and the chain hold no further name.
    takeField(BYTES.listLength)
    if (isPrecertificate) takeField(BYTES.certificateLength)
    takeField(BYTES.listLength)
    if (at > bytes.length || !(isPrecertificate || type === ENTRY_TYPE.certificate)) break
    entries.push(readCertificateNames(certificate, isPrecertificate ? 'bare' : 'whole'))
  }
  return { entries, isSound: entries.length === width && at === bytes.length }
}
