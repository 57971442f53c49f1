import { isWithinDomain } from '../../identifiers/domain.ts'
import { type Brand, splitBrand } from './candidates.ts'
import { decodeLabel } from './labels.ts'
import { getAllowance, judgePiece, listTerms, RESEMBLANCES, type Resemblance, type Term } from './resemblance.ts'
import { GAP, type Spelling, spell } from './spelling.ts'
import { type Indexed, TermIndex } from './term-index.ts'

export interface MatchedBrand extends Brand {
  /** Other names that it trades under, which are matched as its label is. */
  keywords?: string[]
  /** Domains at or under which nothing matches, as with the brand's own. */
  allow?: string[]
}

/** Why a host matched. That alone is no proof of malice. */
export interface Likeness {
  how: Resemblance
  /** The brand's label, or one of its keywords. */
  term: string
  /** The part of the host that resembles it, as people read it. */
  found: string
}

export type Matcher<Owner> = (host: string) => (Likeness & { brand: Owner })[]

interface Entry<Owner> extends Indexed {
  word: string
  term: Term
  brands: Owner[]
}

/**
 * Builds a function that lists the brands that a host (in lower-case ASCII) resembles, each once with its plainest
 * reason. The time that a host takes depends little on the number of brands.
 */
export function createMatcher<Owner extends MatchedBrand>(brands: Owner[]): Matcher<Owner> {
  const index = new TermIndex(listEntries(brands))

  return (host) => {
    // What a hosting platform's name resembles says nothing about its tenants.
    const parts = splitBrand(host)
    if (!parts) return []
    const name = spell(host.slice(0, -parts.suffix.length - 1))
    const best = new Map<Owner, Likeness & { rank: number }>()
    index.search(name.folded, getAllowance(name), ({ word, term, brands: owners }, start, end) => {
      const how = judgePiece({ name, start, end }, term)
      if (!how) return
      const likeness = { how, term: word, found: quote(name, start, end), rank: RESEMBLANCES.indexOf(how) }
      for (const owner of owners) if (likeness.rank < (best.get(owner)?.rank ?? Infinity)) best.set(owner, likeness)
    })
    return [...best]
      .filter(([brand]) => !isOwn(host, brand))
      .map(([brand, { how, term, found }]) => ({ brand, how, term, found }))
  }
}

/** Brands that share a word share its entries. */
function listEntries<Owner extends MatchedBrand>(brands: Owner[]): Entry<Owner>[] {
  const words = brands.flatMap((brand) => [
    { brand, word: decodeLabel(brand.label), suffix: brand.suffix },
    ...(brand.keywords ?? []).map((keyword) => ({ brand, word: keyword.normalize('NFKC').toLowerCase(), suffix: '' })),
  ])
  return [...Map.groupBy(words, ({ word, suffix }) => `${word}/${suffix}`).values()].flatMap((group) => {
    const { word = '', suffix } = group[0] ?? {}
    const owners = group.map(({ brand }) => brand)
    return listTerms(word, suffix).map((term) => ({ text: term.folded, edits: term.edits, word, term, brands: owners }))
  })
}

function isOwn(host: string, { label, suffix, allow = [] }: MatchedBrand): boolean {
  return [`${label}.${suffix}`, ...allow].some((domain) => isWithinDomain(host, domain))
}

function quote({ plain, gaps }: Spelling, start: number, end: number): string {
  let text = plain.charAt(start)
  for (let at = start + 1; at < end; at++) {
    text += (gaps[at] === GAP.dot ? '.' : gaps[at] === GAP.hyphen ? '-' : '') + plain.charAt(at)
  }
  return text
}
