import { sample } from './hashing.ts'
import { type Profile, SCRIPT_SAMPLE } from './profile.ts'

/** Each share is from 0 to 1, or null where the kit has nothing of that sort to compare. */
export interface Resemblance {
  structure: number
  scripts: number | null
  names: number | null
  /** Above 0 for a variant, and always below the 1 of an identical id. */
  confidence: number
}

const FEWEST_OWN_NAMES = 2
const FEWEST_PLAIN_ELEMENTS = 15
/** Unrelated scripts that handle a form share up to about this much. */
const SCRIPT_NOISE = 0.4

/**
 * Login pages resemble each other by nature, so structure alone makes no variant: what the kit's author wrote must
 * recur too. With all of that, 70% of the structure will do; with half of it, 85% is needed.
 */
export function compareWithKit(page: Profile, kit: Profile): Resemblance {
  const structure = (2 * countInOrder(page.skeleton, kit.skeleton)) / (page.skeleton.length + kit.skeleton.length)
  const scripts = mean(kit.scripts.map((own) => Math.max(0, ...page.scripts.map((other) => getOverlap(own, other)))))
  const names = kit.ownNames.length >= FEWEST_OWN_NAMES ? getShareFound(kit.ownNames, page.ownNames) : null
  const signs = [scripts !== null && scripts < SCRIPT_NOISE ? 0 : scripts, names].filter((sign) => sign !== null)
  const authorship = mean(signs) ?? (keepsPlainKit(page, kit) ? 0.5 : 0)
  const isVariant = authorship >= 0.5 && structure >= 1 - 0.3 * authorship
  return {
    structure: round(structure),
    scripts: scripts && round(scripts),
    names: names && round(names),
    confidence: isVariant ? round(0.95 * (0.6 * structure + 0.4 * authorship)) : 0,
  }
}

/** A kit without a script or names of its own is recognised only by all of its ordinary names together. */
function keepsPlainKit(page: Profile, kit: Profile): boolean {
  const listNames = ({ ownNames, commonNames }: Profile) => [...ownNames, ...commonNames]
  return kit.skeleton.length >= FEWEST_PLAIN_ELEMENTS && getShareFound(listNames(kit), listNames(page)) === 1
}

/** The length of the longest common subsequence. */
function countInOrder(first: number[], second: number[]): number {
  const row = new Uint16Array(second.length + 1)
  for (const token of first) {
    let diagonal = 0
    for (let at = 1; at <= second.length; at++) {
      const above = row[at] ?? 0
      row[at] = token === second[at - 1] ? diagonal + 1 : Math.max(above, row[at - 1] ?? 0)
      diagonal = above
    }
  }
  return row[second.length] ?? 0
}

/** The Jaccard similarity of two sets, estimated from their samples. */
function getOverlap(first: number[], second: number[]): number {
  const inSecond = new Set(second)
  return getShareFound(
    sample([...first, ...second], SCRIPT_SAMPLE),
    first.filter((hash) => inSecond.has(hash)),
  )
}

function getShareFound(wanted: number[], among: number[]): number {
  const present = new Set(among)
  return mean(wanted.map((hash) => Number(present.has(hash)))) ?? 0
}

function mean(values: number[]): number | null {
  return values.length > 0 ? values.reduce((sum, value) => sum + value) / values.length : null
}

const round = (share: number) => Math.round(share * 100) / 100
