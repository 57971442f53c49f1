import { Buffer } from 'node:buffer'
import { createHash } from 'node:crypto'
import { crc32 } from 'node:zlib'
import { bech32 } from '@scure/base'
import { secretExamples } from './secret-examples.ts'

export interface FakeSecret {
  secret: string
  /** The secret, assigned to its name if it needs one. */
  text: string
}

const DIGITS = '0123456789'
const UPPER = 'ABCDEFGHIJKLMNOPQRSTUVWXYZ'
const BASE62 = DIGITS + UPPER + UPPER.toLowerCase()
const alphabets: Record<string, string> = {
  a: BASE62,
  b: `${BASE62}+/`,
  u: `${BASE62}_-`,
  l: DIGITS + UPPER.toLowerCase(),
  U: `${UPPER}234567`,
  h: `${DIGITS}abcdef`,
  H: `${DIGITS}ABCDEF`,
  d: DIGITS,
  f: BASE62.replace(/[0OIl]/g, ''),
}

const draw = (seed: string, length: number) => createHash('shake256', { outputLength: length }).update(seed).digest()
const marker = (word: string) => `-----${word} RSA PRIVATE KEY-----`

/** Each gets what precedes it in the secret. */
const parts: Record<string, (before: string, seed: string) => string> = {
  crc62: (before) =>
    [5, 4, 3, 2, 1, 0].map((power) => BASE62[Math.floor(crc32(before.slice(-30)) / 62 ** power) % 62]).join(''),
  crc36: (before) => crc32(before).toString(36).padStart(7, '0'),
  crcHex: (before) => Buffer.from(Uint32Array.of(crc32(before.slice(0, -1))).buffer).toString('hex'),
  age: (_, seed) => bech32.encode('age-secret-key-', bech32.toWords(draw(seed, 32))).toUpperCase(),
  jwtHeader: () => Buffer.from('{"alg":"HS256","typ":"JWT"}').toString('base64url'),
  begin: () => marker('BEGIN'),
  end: () => marker('END'),
}

/** Fills in one of `secretExamples`. The same seed gives the same secret. */
export function expandExample(template: string, seed: string): FakeSecret {
  const name = /^[\w :]+=/.exec(template)?.[0] ?? ''
  const pieces = template.slice(name.length).split(/\{(\w+)\}/)
  const secret = pieces.reduce((before, piece, index) => {
    if (index % 2 === 0) return before + piece
    const alphabet = alphabets[piece.charAt(0)] ?? ''
    const pick = (byte: number) => alphabet[byte % alphabet.length]
    return (
      before + (parts[piece]?.(before, seed) ?? Array.from(draw(seed + before, Number(piece.slice(1))), pick).join(''))
    )
  }, '')
  return { secret, text: name + secret }
}

/** A made-up secret of one of the engine's types, with a valid checksum where the format has one. */
export function fakeSecret(type: string, seed = ''): string {
  const template = secretExamples[type]?.[0]
  if (!template) throw new Error(`There is no example of ${type}`)
  return expandExample(template, seed).secret
}
