// Finds the markings of the Traffic Light Protocol in what is imported.
import { getStrictest, isRestricted, parseTlp, type Tlp } from '../../shared/corpus/tlp.ts'
import type { Listing } from './row.ts'

export type Marking = Listing['marking']

/** Not within a host name or a path, as in `tlp-red.example`. */
const LABEL =
  /(?<![a-z\d./-])TLP[\s:：=_*"'-]{0,6}(clear|white|green|amber(?:[\s+_:-]{1,3}strict)?|red)(?![a-z\d]|[.-][a-z\d]|\[\.)/gi

/** TLP 2.0 has this level for what must stay within one organisation. */
export const OWN_ORGANISATION: Tlp = 'amber+strict'

/** The strictest label, such as `TLP:AMBER`, in a text. */
export function findMarking(text: string): Tlp | undefined {
  let strictest: Tlp | undefined
  for (const [, level = ''] of text.matchAll(LABEL)) strictest = getStrictest(strictest, parseTlp(level) ?? undefined)
  return strictest
}

/** Of a cell or a member that is meant to hold a level. */
export function readMarking(value: unknown): Marking {
  if (value === undefined || value === null || value === '') return undefined
  return parseTlp(String(value)) ?? findMarking(String(value)) ?? 'unreadable'
}

/** MISP writes a distribution as a number, and shows it in words. */
export function readDistribution(value: unknown): Tlp | undefined {
  return /^(0|(your |own )?org(ani[sz]ation)?( only)?)$/i.test(String(value).trim()) ? OWN_ORGANISATION : undefined
}

/** A level that could not be read matters only if no other keeps the data unpublished. */
export function combineMarkings(...markings: Marking[]): Marking {
  const strictest = getStrictest(...markings.filter((one) => one !== 'unreadable'))
  return markings.includes('unreadable') && !isRestricted(strictest) ? 'unreadable' : strictest
}
