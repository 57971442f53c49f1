import type { Technique } from './techniques.ts'
import { listTypos } from './typos.ts'

/** Labels of one family share a distribution of suffixes. */
export type Family = 'exact' | 'typo' | 'word'

/** Shares of a brand's phishing domains, in parts per million. `bench/lookalikes/derive.ts` measures them. */
export interface Frequencies {
  /** The unchanged label. */
  exact: number
  /** One typo of each kind or detail. */
  typos: Record<string, number>
  /** Each word in the four places of `attachWord`. */
  words: Record<string, number[]>
  /** In the order of `embedSuffix`. */
  embedded: number[]
  /** Within a family. `OWN_SUFFIX` stands for the brand's own. */
  suffixes: Record<Family, Record<string, number>>
}

export interface Form {
  label: string
  technique: Technique
  family: Family
  weight: number
  /** Tried on the brand's own suffix however unlikely it is. */
  pinned: boolean
}

export const OWN_SUFFIX = '='
export const MILLION = 1_000_000

/** Pinned because the measured words lean to consumer scams, while these are also aimed at any company's staff. */
const CORE_WORDS = 'login signin secure security verify account support help update auth sso mail portal pay my www'
/** How many of the likeliest typos and words are combined with each other. */
const COMBINED = 60
/** Two typos come together this much more often than chance would have it. */
const SECOND_TYPO = 4

export function attachWord(label: string, word: string): string[] {
  return [`${label}-${word}`, label + word, `${word}-${label}`, word + label]
}

/** The brand's suffix, moved into the label: example-co-jp, examplecojp, jp-example. */
export function embedSuffix(label: string, suffix: string): string[] {
  const parts = suffix.split('.')
  return [...attachWord(label, parts.at(-1) ?? ''), [label, ...parts].join('-'), [label, ...parts].join('')]
}

/** The labels that might imitate `label`, likeliest first. They may hold Unicode, and need not be valid in DNS. */
export function listForms(label: string, suffix: string, frequencies: Frequencies): Form[] {
  const typos = listTypos(label)
    .map(({ kind, detail, ...typo }) => {
      const weight = frequencies.typos[detail] ?? frequencies.typos[kind] ?? 0
      return { ...typo, family: 'typo' as const, weight, pinned: true }
    })
    .sort(byWeight)
  const words = listWordForms(label, frequencies).sort(byWeight)
  const embedded = embedSuffix(label, suffix).map((form, place) =>
    createForm(form, 'embedded-suffix', frequencies.embedded[place] ?? 0),
  )
  const exact: Form = { label, technique: 'suffix-swap', family: 'exact', weight: frequencies.exact, pinned: false }

  const forms = new Map<string, Form>()
  for (const form of [exact, ...typos, ...embedded, ...words, ...combine(label, typos, words)]) {
    const known = forms.get(form.label)
    if (!known) forms.set(form.label, { ...form })
    else if (known.family !== 'exact') {
      known.weight = Math.max(known.weight, form.weight)
      known.pinned ||= form.pinned
    }
  }
  return [...forms.values()].sort(byWeight)
}

export function byWeight(a: { weight: number }, b: { weight: number }): number {
  return b.weight - a.weight
}

function createForm(label: string, technique: Technique, weight: number, pinned = false): Form {
  return { label, technique, family: technique === 'double-typo' ? 'typo' : 'word', weight, pinned }
}

function listWordForms(label: string, { words }: Frequencies): Form[] {
  const measured = Object.entries(words).flatMap(([word, weights]) =>
    attachWord(label, word).map((form, place) => createForm(form, 'phishing-word', weights[place] ?? 0)),
  )
  const core = CORE_WORDS.split(' ').flatMap((word) => attachWord(label, word))
  return [...measured, ...core.map((form) => createForm(form, 'phishing-word', 0, true))]
}

/** A likely typo with a likely word, or with a second typo further right. */
function combine(label: string, typos: Form[], words: Form[]): Form[] {
  const likely = typos.slice(0, COMBINED).map((typo) => ({ ...typo, ...locateChange(label, typo.label) }))
  return likely.flatMap((first) => {
    const share = first.weight / MILLION
    const doubled = likely
      .filter((second) => second.start >= first.end && second.label !== first.label)
      .map((second) => {
        const head = first.label.slice(0, first.label.length - (label.length - second.start))
        return createForm(head + second.label.slice(second.start), 'double-typo', share * second.weight * SECOND_TYPO)
      })
    const worded = words
      .slice(0, COMBINED)
      .map((word) => createForm(word.label.replace(label, first.label), 'typo-and-word', share * word.weight))
    return [...doubled, ...worded]
  })
}

/** The span of `label` that a typo replaces. */
function locateChange(label: string, typo: string): { start: number; end: number } {
  const shorter = Math.min(label.length, typo.length)
  let start = 0
  while (start < shorter && label[start] === typo[start]) start++
  let tail = 0
  while (tail < shorter - start && label.at(-1 - tail) === typo.at(-1 - tail)) tail++
  return { start, end: label.length - tail }
}
