// Nearly valid input: something sound, with a few things wrong.
import * as fc from 'fast-check'
import { anyJson, sign } from './values.ts'

/** A place in something of any length. */
const place = fc.noBias(fc.nat(999_999)).map((share) => (length: number) => Math.floor((share / 1e6) * length))

const textEdit = fc
  .tuple(place, fc.constantFrom(0, 0, 1, 1, 8, Number.POSITIVE_INFINITY), fc.oneof(sign, fc.constant('')))
  .map(([at, cut, put]) => (whole: string) => {
    const start = at(whole.length + 1)
    return whole.slice(0, start) + put + whole.slice(start + cut)
  })

const byteEdit = fc
  .tuple(place, fc.constantFrom(0, 1, 1, 1, 4, Number.POSITIVE_INFINITY), fc.constantFrom(0, 1, 0x37, 0x7f, 0xc0, 0xff))
  .map(([at, cut, put]) => (whole: Uint8Array): Uint8Array => {
    const start = at(whole.length)
    return Buffer.concat([whole.subarray(0, start), Uint8Array.of(put), whole.subarray(start + cut)])
  })

/** Each member and item, at any depth, as its holder and its key. */
export function listSlots(holder: any): [any, string][] {
  if (typeof holder !== 'object' || holder === null) return []
  return Object.keys(holder).flatMap((key) => [[holder, key], ...listSlots(holder[key])] as [any, string][])
}

const jsonEdit = fc
  .tuple(place, fc.constantFrom('replace', 'retype', 'retype', 'drop', 'repeat'), anyJson, textEdit)
  .map(([at, action, other, edit]) => (whole: unknown): unknown => {
    const copy = structuredClone(whole)
    const slots = listSlots(copy)
    const [holder, key] = slots[at(slots.length)] ?? []
    if (!key) return other
    const value = holder[key]
    if (action === 'drop') delete holder[key]
    else if (action === 'repeat') holder[key] = Array.isArray(value) ? [...value, ...value] : [value]
    else holder[key] = action === 'retype' && typeof value === 'string' ? edit(value) : structuredClone(other)
    return copy
  })

function damageBy<T>(edit: fc.Arbitrary<(whole: T) => T>) {
  return (sound: fc.Arbitrary<T>): fc.Arbitrary<T> =>
    fc
      .tuple(sound, fc.array(edit, { minLength: 1, maxLength: 3 }))
      .map(([whole, edits]) => edits.reduce((damaged, next) => next(damaged), whole))
}

export const damageText = damageBy(textEdit)
export const damageBytes = damageBy(byteEdit)
export const damageJson = damageBy(jsonEdit)

/** JSON is mostly damaged in its values, since broken syntax gets no further than the first step. */
export function damageDocument(sound: string): fc.Arbitrary<string> {
  const asText = damageText(fc.constant(sound))
  try {
    const asJson = damageJson(fc.constant(JSON.parse(sound))).map((value) => JSON.stringify(value))
    return fc.oneof({ arbitrary: asJson, weight: 4 }, asText)
  } catch {
    return asText
  }
}

export interface Stretch {
  before: string
  piece: string
  after: string
}

/** A text with one piece to be repeated, which is what makes a careless pattern or loop quadratic. */
export function stretchOf(sound: string): fc.Arbitrary<Stretch> {
  return fc
    .tuple(place, fc.oneof(sign, fc.integer({ min: 1, max: 40 })), fc.boolean())
    .map(([at, choice, isCutOff]) => {
      const start = at(sound.length)
      const piece = typeof choice === 'string' ? choice : sound.slice(start, start + choice)
      return { before: sound.slice(0, start), piece, after: isCutOff ? '?' : sound.slice(start) }
    })
}

export function stretch({ before, piece, after }: Stretch, bytes: number): string {
  return before + piece.repeat(bytes / Buffer.byteLength(piece)) + after
}
