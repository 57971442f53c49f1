import {
  attachWord,
  embedSuffix,
  type Family,
  type Frequencies,
  MILLION,
  OWN_SUFFIX,
} from '../../shared/engines/lookalikes/forms.ts'
import { decodeLabel } from '../../shared/engines/lookalikes/labels.ts'
import { listTypos } from '../../shared/engines/lookalikes/typos.ts'
import type { Reported } from './reported.ts'
import { Tally } from './tally.ts'

interface Sighting {
  brand: Reported
  label: string
  suffix: string
  weight: number
}

/** Brands count evenly, except that one with far fewer reports than this is too thin a sample to count in full. */
const FULL_SAMPLE = 100
/** Other companies' and products' names, which turn up beside several brands but are no phishing words. */
const PROPER_NAMES = ['bakery', 'binance', 'bing', 'ens', 'mew', 'pepe']
const PLACES = [0, 1, 2, 3]

const toPpm = (share: number) => Math.round(share * MILLION)
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0)
const weigh = (sightings: Sighting[]) => sum(sightings.map((sighting) => sighting.weight))

/** Discounts what few brands share, since it is less likely to carry over to another. */
const trust = (tally: Tally, key: string) => 1 - 0.5 / tally.countBrands(key)

export function deriveFrequencies(brands: Reported[]): Frequencies {
  const total = sum(brands.map(({ domains }) => domains.length / (domains.length + FULL_SAMPLE)))
  const sightings = brands.flatMap((brand) =>
    brand.domains.map((domain) => {
      const [label = '', ...suffix] = domain.split('.')
      const weight = 1 / (brand.domains.length + FULL_SAMPLE) / total
      return { brand, label: decodeLabel(label), suffix: suffix.join('.'), weight }
    }),
  )
  const suffixesOf = (family: Family) => deriveSuffixes(sightings, family)
  return {
    exact: toPpm(weigh(sightings.filter((sighting) => getFamily(sighting) === 'exact'))),
    typos: deriveTypos(sightings),
    words: deriveWords(sightings, brands),
    embedded: embedSuffix('', '').map((_, place) =>
      toPpm(
        weigh(sightings.filter(({ brand, label }) => embedSuffix(brand.label, brand.suffix).indexOf(label) === place)),
      ),
    ),
    suffixes: { exact: suffixesOf('exact'), typo: suffixesOf('typo'), word: suffixesOf('word') },
  }
}

function getFamily({ brand, label }: Sighting): Family {
  if (label === brand.label) return 'exact'
  return label.includes(brand.label) && label.length > brand.label.length + 1 ? 'word' : 'typo'
}

/** Sightings per opportunity: a long label offers more places for each typo. */
function deriveTypos(sightings: Sighting[]): Frequencies['typos'] {
  const seen = new Tally()
  const offered = new Tally()
  const kinds = new Map<string, string>()
  for (const [brand, own] of Map.groupBy(sightings, (sighting) => sighting.brand)) {
    const byLabel = Map.groupBy(own, (sighting) => sighting.label)
    const share = weigh(own)
    for (const { label, kind, detail } of listTypos(brand.label)) {
      const found = byLabel.get(label)
      kinds.set(detail, kind)
      for (const key of [kind, detail]) {
        offered.add(key, brand.label, share)
        if (found) seen.add(key, brand.label, weigh(found))
      }
    }
  }
  // A single edit has few sightings, so its rate is drawn towards that of its kind.
  const prior = 0.3
  const rate = (key: string): number => {
    const kind = kinds.get(key)
    return kind ? (seen.get(key) + prior * rate(kind)) / (offered.get(key) + prior) : seen.get(key) / offered.get(key)
  }
  return Object.fromEntries(seen.listShared().map((key) => [key, toPpm(rate(key))]))
}

/** A word that is all of an affix counts in full, and one that is part of a longer affix counts for less. */
function deriveWords(sightings: Sighting[], brands: Reported[]): Frequencies['words'] {
  const words = new Tally()
  const places = new Tally()
  for (const { brand, label, weight } of sightings) {
    if (!label.includes(brand.label) || embedSuffix(brand.label, brand.suffix).includes(label)) continue
    const affixes = label.split(brand.label).map((affix) => affix.replace(/^-|-$/g, ''))
    for (const word of new Set([...affixes, ...affixes.flatMap((affix) => affix.split('-'))])) {
      const isName = PROPER_NAMES.includes(word) || brands.some((one) => word.includes(one.label))
      if (isName || !/^[a-z0-9-]{1,14}$/.test(word)) continue
      const place = attachWord(brand.label, word).indexOf(label)
      // One letter joined to the label is a typo.
      if (word.length === 1 && !label.includes('-')) continue
      words.add(word, brand.label, place < 0 ? weight * 0.3 : weight)
      if (place >= 0) for (const key of [`${word} ${place}`, `${place}`]) places.add(key, brand.label, weight)
    }
  }
  const everywhere = sum(PLACES.map((place) => places.get(`${place}`)))
  // A rare word's places are drawn towards those of all words.
  const prior = 0.002
  const spread = (word: string) => {
    const shares = PLACES.map((place) => places.get(`${word} ${place}`) + (prior * places.get(`${place}`)) / everywhere)
    return shares.map((share) => toPpm((words.get(word) * trust(words, word) * share) / sum(shares)))
  }
  return Object.fromEntries(words.listShared().map((word) => [word, spread(word)]))
}

/** A family's own suffixes, mixed with those of all families. */
function deriveSuffixes(sightings: Sighting[], family: Family): Record<string, number> {
  const inFamily = sightings.filter((sighting) => getFamily(sighting) === family)
  const ownPart = 0.6
  const suffixes = new Tally()
  for (const [group, part] of [
    [inFamily, ownPart / weigh(inFamily)],
    [sightings, 1 - ownPart],
  ] as const) {
    for (const { brand, suffix, weight } of group) {
      // Everybody's favourite says nothing about how much the brand's own suffix attracts.
      const key = suffix === brand.suffix && suffix !== 'com' ? OWN_SUFFIX : suffix
      suffixes.add(key, brand.label, weight * part)
    }
  }
  const notOnCom = weigh(sightings.filter(({ brand }) => brand.suffix !== 'com'))
  const share = (key: string) => (suffixes.get(key) * trust(suffixes, key)) / (key === OWN_SUFFIX ? notOnCom : 1)
  return Object.fromEntries(suffixes.listShared().map((key) => [key, toPpm(share(key))]))
}
