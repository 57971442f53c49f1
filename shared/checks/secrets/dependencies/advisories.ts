import pLimit from 'p-limit'
import type { Package } from '../../../engines/lockfiles/dependency.ts'
import { chunk } from '../../../platform/chunk.ts'
import { getAdvisories, isMalware, type PackageQuery } from '../../../providers/osv.ts'
import type { ProviderContext } from '../../../providers/provider.ts'
import { mapReading, type Reading, valueOrNull } from '../../../verdicts/reading.ts'

export interface VersionAdvisories {
  version: string | null
  introducedBy: string | null
  /** Without a version, those of every version. */
  ids: Reading<string[]>
  /** For a package asked about without a version: OSV's report of malware has no last version. */
  isAlwaysMalicious: boolean
}

/** OSV takes 1,000. Fewer answer within a request's time, and seldom need a second page. */
const BATCH = 250
/** Later than any release, so only an advisory that covers all releases to come holds it. */
const ANY_FUTURE_VERSION = '99999.0.0'

/** What OSV lists for each version of each package. */
export async function askOsv(
  packages: Package[],
  context: ProviderContext,
): Promise<Map<Package, VersionAdvisories[]>> {
  const asked = packages.flatMap((one) =>
    one.versions.map((chosen) => ({
      one,
      ...chosen,
      query: { ecosystem: one.ecosystem, name: one.name, version: chosen.version ?? undefined },
    })),
  )
  const found = await askInBatches(
    asked.map(({ query }) => query),
    context,
  )
  const holdsMalware = (reading: Reading<string[]>) => valueOrNull(reading)?.some(isMalware) ?? false
  // Popular packages have had one hijacked release, which says little of the version that a range will install.
  const suspects = asked.filter(({ query }) => !query.version && holdsMalware(found(query)))
  const toFuture = (query: PackageQuery) => ({ ...query, version: ANY_FUTURE_VERSION })
  const future = await askInBatches(
    suspects.map(({ query }) => toFuture(query)),
    context,
  )
  const always = new Set(suspects.filter(({ query }) => holdsMalware(future(toFuture(query)))))

  const groups = Map.groupBy(asked, ({ one }) => one)
  return new Map(
    [...groups].map(([one, versions]) => [
      one,
      versions.map((entry) => ({
        version: entry.version,
        introducedBy: entry.introducedBy,
        ids: found(entry.query),
        isAlwaysMalicious: always.has(entry),
      })),
    ]),
  )
}

/** Gives a function that tells the answer to any of `queries`. */
async function askInBatches(
  queries: PackageQuery[],
  context: ProviderContext,
): Promise<(query: PackageQuery) => Reading<string[]>> {
  const toKey = ({ ecosystem, name, version }: PackageQuery) => `${ecosystem} ${name} ${version}`
  const answers = new Map<string, Reading<string[]>>()
  await pLimit(3).map(chunk(queries, BATCH), async (batch) => {
    const reading = await getAdvisories(context, batch)
    const byKey = Map.groupBy(valueOrNull(reading) ?? [], toKey)
    for (const key of batch.map(toKey))
      answers.set(
        key,
        mapReading(reading, () => (byKey.get(key) ?? []).map(({ id }) => id)),
      )
  })
  return (query) => answers.get(toKey(query)) as Reading<string[]>
}
