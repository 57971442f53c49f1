import type { Brand } from '../../../engines/lookalikes/candidates.ts'
import type { Technique } from '../../../engines/lookalikes/techniques.ts'
import { answered, type Reading, unanswered } from '../../../verdicts/reading.ts'
import type { CheckContext } from '../../check.ts'
import { type Enriched, enrichDomains } from './enrich.ts'
import { type Scan, scanBrand } from './scan.ts'

export interface Sighting {
  domain: string
  technique: Technique
  /** Null when DNS did not say. Only a name from the corpus is kept without resolving. */
  resolves: boolean | null
}

/** What the providers said about a brand. It is cached, so it is plain data. */
export interface Observation {
  /** Most threatening first, as far as that can be told before enrichment. */
  sightings: Sighting[]
  counts: { total: number; unchecked: number; unresolvable: number }
  /** The names behind that count, if they are few enough to be tolerated. Older cache entries lack them. */
  unresolvable?: string[]
  dns: Reading<null>
  /** A sentence on how the names were resolved. */
  method: string
  enriched: Enriched
}

const MOST_ENRICHED = 50
/** Some registered names always have broken name servers. Past this share, the resolver is the likelier cause. */
const TOLERATED_UNRESOLVABLE = 0.05

/** Resolves the brand's candidates and the `listed` names, and enriches the most threatening. */
export async function observeBrand(context: CheckContext, brand: Brand, listed: string[]): Promise<Observation> {
  const own = `${brand.label}.${brand.suffix}`
  const scan = await scanBrand(context, brand, [own, ...listed])
  const outcomes = scan.candidates.map(({ domain }) => scan.resolutions.get(domain))
  const unresolvable = scan.candidates.flatMap(({ domain }, at) => (outcomes[at] === null ? domain : []))
  const counts = {
    total: outcomes.length,
    unchecked: outcomes.filter((outcome) => outcome === undefined).length,
    unresolvable: unresolvable.length,
  }
  const sightings = rankSightings(scan, own, listed)
  const worst = sightings.slice(0, MOST_ENRICHED).map(({ domain }) => domain)
  const enriched = await enrichDomains(context, worst)
  const dns = judgeSweep(scan, counts)
  return { sightings, counts, unresolvable: dns.ok ? unresolvable : [], dns, method: scan.method, enriched }
}

function rankSightings({ candidates, resolutions }: Scan, own: string, listed: string[]): Sighting[] {
  const techniques = new Map(candidates.map(({ domain, technique }) => [domain, technique]))
  const sightings = [...new Set([...listed, ...techniques.keys()])].flatMap((domain): Sighting[] => {
    const addresses = resolutions.get(domain)
    const resolves = addresses ? addresses.length > 0 : null
    return resolves || listed.includes(domain)
      ? [{ domain, technique: techniques.get(domain) ?? 'corpus', resolves }]
      : []
  })
  // One that points at the brand's own servers is most likely a defensive registration.
  const isDefensive = (domain: string) => resolutions.get(domain)?.some((one) => resolutions.get(own)?.includes(one))
  const getTier = ({ domain, resolves }: Sighting) => (!resolves ? 1 : isDefensive(domain) ? 2 : 0)
  return sightings.sort((a, b) => getTier(a) - getTier(b))
}

function judgeSweep({ fault }: Scan, { total, unchecked, unresolvable }: Observation['counts']): Reading<null> {
  if (fault && unchecked > 0)
    return { ...fault, reason: `${fault.reason}, which left ${unchecked} candidates unchecked` }
  return unresolvable > total * TOLERATED_UNRESOLVABLE
    ? unanswered('dns', 'failed', `gave SERVFAIL twice for ${unresolvable} candidates`)
    : answered('dns', null)
}
