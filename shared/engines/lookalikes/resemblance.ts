import { isWithinDomain, splitDomain } from '../../identifiers/domain.ts'
import type { Brand } from './candidates.ts'
import { getEditDistance } from './edit-distance.ts'
import { decodeLabel } from './labels.ts'

/** A shorter label turns up inside unrelated words. */
const SHORTEST_EMBEDDED = 5

/** Pieces of the label, of which a name with a typo or two will nearly always keep one. */
export function listFragments(label: string): string[] {
  const size = Math.max(3, Math.floor(label.length / 3))
  return Array.from({ length: Math.max(0, label.length - size + 1) }, (_, start) => label.slice(start, start + size))
}

/** Whether somebody else's host holds the brand's label, or comes close to it. That alone is no proof of malice. */
export function resemblesBrand(host: string, { label, suffix }: Brand): boolean {
  const parts = splitDomain(host)
  if (!parts || isWithinDomain(host, `${label}.${suffix}`)) return false
  const brand = decodeLabel(label)
  const name = host
    .slice(0, -parts.suffix.length - 1)
    .split('.')
    .map(decodeLabel)
    .join('.')
  if (brand.length >= SHORTEST_EMBEDDED && name.includes(brand)) return true

  const edits = brand.length >= 6 ? 2 : brand.length >= 4 ? 1 : 0
  const isWithin = (most: number) => (piece: string) => getEditDistance(piece, brand, most) <= most
  // A name has many words, so each is given less room than a whole label.
  return name.split('.').some(isWithin(edits)) || name.split(/[.-]/).some(isWithin(Math.max(0, edits - 1)))
}
