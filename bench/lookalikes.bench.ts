// The share of reported phishing domains that the generator finds for a brand that it has never seen. Each brand is
// left out in turn: the frequency tables are derived again from the others, and its candidates are compared with its
// reported domains. The few smoothing constants in lookalikes/derive.ts were chosen on these same brands.
import { generateCandidates, HTTPS_CANDIDATES, MOST_CANDIDATES } from '../shared/engines/lookalikes/candidates.ts'
import { hasSharedData, readShared } from '../test/support/shared-data.ts'
import { countUnseenHits } from './lookalikes/recall.ts'
import { parseReported } from './lookalikes/reported.ts'

const TARGET = 0.18
const BUDGETS = [MOST_CANDIDATES, HTTPS_CANDIDATES]

if (!hasSharedData) {
  console.log('Skipped: the table of reported phishing domains is not beside this checkout.')
  process.exit(0)
}

const brands = parseReported(readShared('lookalikes.tsv'))
const results = brands.map((brand) => ({
  name: `${brand.label}.${brand.suffix}`,
  reported: brand.domains.length,
  hits: countUnseenHits(brands, brand, BUDGETS),
}))
const total = (pick: (result: (typeof results)[number]) => number) => results.reduce((sum, one) => sum + pick(one), 0)
const toRow = (reported: number, getShare: (column: number) => number) => ({
  reported,
  ...Object.fromEntries(
    BUDGETS.map((budget, column) => [`budget ${budget}`, `${(100 * getShare(column)).toFixed(1)}%`]),
  ),
})

const reported = total((result) => result.reported)
const pooled = (column: number) => total(({ hits }) => hits[column] ?? 0) / reported
const mean = (column: number) => total((result) => (result.hits[column] ?? 0) / result.reported) / results.length
console.table({
  ...Object.fromEntries(
    results.map((one) => [one.name, toRow(one.reported, (at) => (one.hits[at] ?? 0) / one.reported)]),
  ),
  'all domains': toRow(reported, pooled),
  'mean of brands': toRow(reported, mean),
})
console.log(
  `Target: ${100 * TARGET}% with at most 8,000 candidates: ${Math.min(pooled(0), mean(0)) >= TARGET ? 'met' : 'missed'}.`,
)

const before = process.cpuUsage()
for (const brand of brands) generateCandidates(brand, MOST_CANDIDATES)
const { user, system } = process.cpuUsage(before)
console.log(
  `Generating ${MOST_CANDIDATES} candidates takes ${((user + system) / 1000 / brands.length).toFixed(0)} ms of CPU.`,
)
