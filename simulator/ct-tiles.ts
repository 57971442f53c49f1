// Writes the entries of a static Certificate Transparency log. The certificates are well formed, and signed by nobody.
import { createHash, generateKeyPairSync } from 'node:crypto'

export interface LogEntry {
  names: string[]
  /** A final certificate, and not the precertificate that comes before it. */
  isFinal?: boolean
  at: number
}

const bytes = (hex: string) => Buffer.from(hex, 'hex')

function toBigEndian(number: number, size: number): Buffer {
  return bytes(number.toString(16).padStart(2 * size, '0'))
}

function withLength(lengthSize: number, content: Buffer): Buffer {
  return Buffer.concat([toBigEndian(content.length, lengthSize), content])
}

function der(tag: number, ...members: Buffer[]): Buffer {
  const content = Buffer.concat(members)
  const lengthSize = content.length < 0x100 ? 1 : 2
  const head = content.length < 0x80 ? [tag] : [tag, 0x80 + lengthSize]
  return Buffer.concat([Buffer.from(head), withLength(lengthSize, content)])
}

const sequence = (...members: Buffer[]) => der(0x30, ...members)
const oid = (hex: string) => der(0x06, bytes(hex))
const toName = (name: string) => sequence(der(0x31, sequence(oid('550403'), der(0x0c, Buffer.from(name)))))

const ECDSA_WITH_SHA256 = sequence(oid('2a8648ce3d040302'))
const POISON = sequence(oid('2b06010401d679020403'), der(0x01, bytes('ff')), der(0x04, bytes('0500')))
const KEY = generateKeyPairSync('ec', { namedCurve: 'P-256' }).publicKey.export({ type: 'spki', format: 'der' })
const ISSUER_HASH = createHash('sha256').update(KEY).digest()

function writeBody(names: string[], ...extensions: Buffer[]): Buffer {
  const alternatives = sequence(...names.map((name) => der(0x82, Buffer.from(name))))
  return sequence(
    der(0xa0, der(0x02, bytes('02'))),
    der(0x02, bytes('01')),
    ECDSA_WITH_SHA256,
    toName('Simulated CA'),
    sequence(der(0x17, Buffer.from('260101000000Z')), der(0x17, Buffer.from('490101000000Z'))),
    toName(names[0] ?? ''),
    KEY,
    der(0xa3, sequence(sequence(oid('551d11'), der(0x04, alternatives)), ...extensions)),
  )
}

export function writeCertificate(names: string[], ...extensions: Buffer[]): Buffer {
  return sequence(writeBody(names, ...extensions), ECDSA_WITH_SHA256, der(0x03, bytes('003006020101020101')))
}

export function writeDataTile(entries: LogEntry[], firstIndex = 0): Buffer {
  const leaves = entries.flatMap(({ names, isFinal, at }, place) => [
    toBigEndian(at, 8),
    toBigEndian(isFinal ? 0 : 1, 2),
    ...(isFinal ? [withLength(3, writeCertificate(names))] : [ISSUER_HASH, withLength(3, writeBody(names))]),
    withLength(2, Buffer.concat([bytes('00'), withLength(2, toBigEndian(firstIndex + place, 5))])),
    ...(isFinal ? [] : [withLength(3, writeCertificate(names, POISON))]),
    withLength(2, ISSUER_HASH),
  ])
  return Buffer.concat(leaves)
}

export function writeNamesTile(entries: LogEntry[]): Buffer {
  const lines = entries.map(({ names, at }) => ({ Timestamp: at, Subject: { CommonName: names[0] }, DNS: names }))
  return Buffer.from(lines.map((line) => `${JSON.stringify(line)}\n`).join(''))
}

export function writeCheckpoint(origin: string, size: number): string {
  const hash = createHash('sha256').update(`${origin} ${size}`).digest('base64')
  return `${origin}\n${size}\n${hash}\n\n— ${origin} ${hash}\n`
}
