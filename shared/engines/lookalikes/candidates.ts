import { splitDomain } from '../../identifiers/domain.ts'
import { byWeight, type Family, type Form, type Frequencies, listForms, OWN_SUFFIX } from './forms.ts'
import measured from './frequencies.json' with { type: 'json' }
import { decodeLabel, encodeLabel } from './labels.ts'
import type { Technique } from './techniques.ts'

export interface Brand {
  label: string
  suffix: string
}

/** On a hosting platform such as github.io, the tenant's label is the brand. Null for a public suffix. */
export function splitBrand(host: string): Brand | null {
  return splitDomain(host, { privateSuffixes: true }) ?? splitDomain(host)
}

export interface Candidate {
  /** In ASCII. */
  domain: string
  technique: Technique
}

interface Suffix {
  suffix: string
  weight: number
}

/** With the corpus matches and wildcard probes, a sweep asks for about 8,000 names. */
export const MOST_CANDIDATES = 7800
/** Over HTTPS, six connections at 50 ms a query finish this many in 12.5 s. */
export const HTTPS_CANDIDATES = 1500
/** However many names a long label pins, this many are still chosen by likelihood. */
const FEWEST_GUESSES = 500

/**
 * The `budget` likeliest lookalikes, best first, ranked by the frequency of the label's form times that of the
 * suffix. Every single typo, homoglyph and core phishing word on the brand's own suffix is among them, for which a
 * small budget is exceeded.
 */
export function generateCandidates(brand: Brand, budget: number, frequencies: Frequencies = measured): Candidate[] {
  const forms = listForms(decodeLabel(brand.label), brand.suffix, frequencies).flatMap(encode)
  const suffixes = {
    exact: listSuffixes(frequencies.suffixes.exact, brand.suffix).filter(({ suffix }) => suffix !== brand.suffix),
    typo: listSuffixes(frequencies.suffixes.typo, brand.suffix),
    word: listSuffixes(frequencies.suffixes.word, brand.suffix),
  }
  const isPinned = (form: Form, suffix: string) => form.pinned && suffix === brand.suffix
  const ownShare = (family: Family) => suffixes[family].find(({ suffix }) => suffix === brand.suffix)?.weight ?? 0

  const pinned = forms
    .filter((form) => form.pinned)
    .map((form) => ({ form, suffix: brand.suffix, weight: form.weight * ownShare(form.family) }))
  const wanted = Math.min(Math.max(budget - pinned.length, FEWEST_GUESSES), MOST_CANDIDATES - pinned.length)

  // Lowering a threshold visits few more pairs than are wanted, where sorting them all would visit a million.
  let guesses: typeof pinned = []
  for (let least = 1e9; guesses.length < wanted && least >= 1; least /= 2) {
    guesses = []
    for (const form of forms) {
      for (const { suffix, weight } of suffixes[form.family]) {
        if (form.weight * weight < least) break
        if (!isPinned(form, suffix)) guesses.push({ form, suffix, weight: form.weight * weight })
      }
    }
  }
  return [...pinned, ...guesses.sort(byWeight).slice(0, wanted)]
    .sort(byWeight)
    .map(({ form, suffix }) => ({ domain: `${form.label}.${suffix}`, technique: form.technique }))
}

function encode(form: Form): Form[] {
  const label = encodeLabel(form.label)
  return label ? [{ ...form, label }] : []
}

function listSuffixes(shares: Record<string, number>, own: string): Suffix[] {
  const { [OWN_SUFFIX]: ownShare = 0, ...others } = shares
  return Object.entries({ ...others, [own]: Math.max(ownShare, others[own] ?? 0) })
    .map(([suffix, weight]) => ({ suffix, weight }))
    .sort(byWeight)
}
