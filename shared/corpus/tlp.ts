// The Traffic Light Protocol, by which a source says how far its data may be passed on.
import * as z from 'zod'

/** From the loosest to the strictest. */
export const TLP_LEVELS = ['clear', 'green', 'amber', 'amber+strict', 'red'] as const
export type Tlp = (typeof TLP_LEVELS)[number]

/** Reads `red`, `TLP:AMBER+STRICT`, `tlp:white` and the like, in any letter case. Null for anything else. */
export function parseTlp(text: string): Tlp | null {
  const words = text.toLowerCase().split(/[\s:+_-]+/)
  const name = words
    .filter(Boolean)
    .join('+')
    .replace(/^tlp\+/, '')
  // WHITE is what version 1 of the protocol called CLEAR.
  return name === 'white' ? 'clear' : (TLP_LEVELS.find((level) => level === name) ?? null)
}

export const tlpField = z
  .string()
  .transform((text, context) => {
    const level = parseTlp(text)
    if (!level) context.addIssue({ code: 'custom', message: `must be one of ${TLP_LEVELS.join(', ')}` })
    return level ?? z.NEVER
  })
  .describe(`One of ${TLP_LEVELS.join(', ')}, in any letter case, with or without TLP: before it. White is clear.`)

/** The number that the corpus stores. It grows with strictness, and 0 is unmarked. */
export function toTlpRank(level: Tlp | undefined): number {
  return level ? TLP_LEVELS.indexOf(level) + 1 : 0
}

export function fromTlpRank(rank: number): Tlp | undefined {
  return TLP_LEVELS[rank - 1]
}

export function getStrictest(...levels: (Tlp | undefined)[]): Tlp | undefined {
  return fromTlpRank(Math.max(0, ...levels.map(toTlpRank)))
}

/** Data of this rank or above is not passed on to customers. */
export const RESTRICTED_RANK: number = toTlpRank('amber')

export function isRestricted(level: Tlp | undefined): boolean {
  return toTlpRank(level) >= RESTRICTED_RANK
}

/** An SQL aggregate: the rank of what is made of several published rows. It is GREEN if one is, and CLEAR only if all are. */
export function selectSharedRank(column: string): string {
  return `iif(max(${column}) = ${toTlpRank('green')}, max(${column}), min(${column}))`
}
