import * as z from 'zod'
import { findEpssScores, LIKELY_EXPLOITED } from '../../corpus/epss.ts'
import { findKevByCves, findKevByProducts, isUsedByRansomware, type KevEntry } from '../../corpus/kev.ts'
import { getNameWords, splitProduct } from '../../corpus/names.ts'
import { SECOND } from '../../platform/time.ts'
import { getCve, type NvdCve, searchCves } from '../../providers/nvd.ts'
import type { Evidence } from '../../verdicts/coverage.ts'
import { mapReading, type Reading, unanswered, valueOrNull } from '../../verdicts/reading.ts'
import type { CheckContext } from '../check.ts'

export const stackMatchSchema = z.object({
  cve_id: z.string(),
  matched_product: z.string(),
  in_kev: z.boolean().nullable(),
  epss_score: z.number().nullable(),
  cvss_score: z.number().nullable(),
  ransomware_campaign: z.boolean().nullable(),
  description: z.string(),
})
export type StackMatch = z.infer<typeof stackMatchSchema>

export interface StackFindings extends Evidence {
  /** One for each CVE, under the first product that it matches; worst first. */
  matches: StackMatch[]
  /** Only where KEV could show that there is nothing. */
  unmatched: string[]
}

/** NVD only enriches, so it gets this long and no more. */
const NVD_TIME = 6 * SECOND

export async function matchStack(context: CheckContext, products: string[]): Promise<StackFindings> {
  const { env, settings } = context
  const nvd = { ...context, egress: context.egress.until(Date.now() + NVD_TIME) }
  const allowance = settings.NVD_API_KEY ? 20 : 5
  const [kev, searches] = await Promise.all([
    findKevByProducts(env, products),
    Promise.all(products.map((product, index) => (index < allowance ? searchProduct(nvd, product) : notSearched()))),
  ])
  const listed = valueOrNull(kev) ?? []
  const described = searches.map((reading) => valueOrNull(reading) ?? [])
  const ids = new Set([...listed.flat().map((entry) => entry.cve_id), ...described.flat().map((cve) => cve.id)])
  const [epss, exploited] = await Promise.all([
    findEpssScores(env, [...ids]),
    findKevByCves(
      env,
      described.flat().map((cve) => cve.id),
    ),
  ])

  const facts: Facts = {
    kev: new Map([...listed.flat(), ...(valueOrNull(exploited) ?? [])].map((entry) => [entry.cve_id, entry])),
    isKevCurrent: exploited.status === 'ok',
    nvd: new Map(described.flat().map((cve) => [cve.id, cve])),
    epss: valueOrNull(epss) ?? {},
  }
  const byProduct = products.map((product, index) =>
    [...(listed[index] ?? []).map((entry) => entry.cve_id), ...(described[index] ?? []).map((cve) => cve.id)]
      .map((id) => describeMatch(id, product, facts))
      .filter((match) => match.in_kev || (match.epss_score ?? 0) >= LIKELY_EXPLOITED),
  )
  const matches = [...Map.groupBy(byProduct.flat(), (match) => match.cve_id).values()]
    .flatMap((same) => same.slice(0, 1))
    .sort(byThreat)
  const isNvdUp = searches.every((reading) => reading.ok)
  const lookups = await addCvssScores(nvd, matches, isNvdUp ? allowance - products.length : 0)
  return {
    matches,
    unmatched: kev.status === 'ok' ? products.filter((_, index) => byProduct[index]?.length === 0) : [],
    restsOn: [kev, exploited, epss],
    enrichedBy: [...searches, ...lookups],
    flagged: matches.length > 0,
  }
}

interface Facts {
  kev: Map<string, KevEntry>
  isKevCurrent: boolean
  nvd: Map<string, NvdCve>
  epss: Record<string, { score: number }>
}

function describeMatch(id: string, product: string, facts: Facts): StackMatch {
  const [entry, cve] = [facts.kev.get(id), facts.nvd.get(id)]
  return {
    cve_id: id,
    matched_product: product,
    in_kev: entry ? true : facts.isKevCurrent ? false : null,
    epss_score: facts.epss[id]?.score ?? null,
    cvss_score: cve?.cvssScore ?? null,
    ransomware_campaign: entry ? isUsedByRansomware(entry) : null,
    description: entry?.short_description ?? cve?.description ?? '',
  }
}

function byThreat(a: StackMatch, b: StackMatch): number {
  const weigh = (match: StackMatch) =>
    (match.ransomware_campaign ? 4 : 0) + (match.in_kev ? 2 : 0) + (match.epss_score ?? 0)
  return weigh(b) - weigh(a)
}

const notSearched = () => unanswered('nvd', 'skipped', 'was searched for the first products only')

/** A search also finds CVEs that only mention the product, such as those of its plug-ins. */
async function searchProduct(context: CheckContext, product: string): Promise<Reading<NvdCve[]>> {
  const { words } = splitProduct(product)
  const isNamed = (name: string) => {
    const nameWords = getNameWords(name)
    return words.every((word) => getNameWords(word).some((form) => nameWords.includes(form)))
  }
  const isAffected = (cve: NvdCve) => (cve.products.length > 0 ? cve.products : [cve.description]).some(isNamed)
  return mapReading(await searchCves(context, words), (cves) => cves.filter(isAffected))
}

/** Spends what the searches left of NVD's allowance on the worst matches that still have no score. */
function addCvssScores(context: CheckContext, matches: StackMatch[], limit: number): Promise<Reading<unknown>[]> {
  const unscored = matches.filter((match) => match.cvss_score === null).slice(0, limit)
  return Promise.all(
    unscored.map(async (match) => {
      const reading = await getCve(context, match.cve_id)
      match.cvss_score = valueOrNull(reading)?.cvssScore ?? null
      return reading
    }),
  )
}
