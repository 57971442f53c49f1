// What the brand matcher finds among confirmed phishing hosts, how often it matches a popular domain, and how its
// cost grows with the number of brands.
import { generateCandidates, MOST_CANDIDATES } from '../shared/engines/lookalikes/candidates.ts'
import { createMatcher } from '../shared/engines/lookalikes/matcher.ts'
import { splitDomain } from '../shared/identifiers/domain.ts'
import { hasSharedData, readShared } from '../test/support/shared-data.ts'
import { baselineRule, ourRule, scoreRule } from './lookalikes/matching.ts'
import { parseReported, type Reported } from './lookalikes/reported.ts'

if (!hasSharedData) {
  console.log('Skipped: the tables of phishing hosts and popular domains are not beside this checkout.')
  process.exit(0)
}

const popular = readShared('popular-domains.txt').trim().split('\n')
const confirmed = parseReported(readShared('phishing-hosts.tsv'))
const others = parseReported(readShared('lookalikes.tsv')).filter(
  ({ label }) => !confirmed.some((brand) => brand.label === label),
)

function compare(brands: Reported[]) {
  const [ours, baseline] = [scoreRule(ourRule, brands, popular), scoreRule(baselineRule, brands, popular)]
  const percent = (share: number) => Number((100 * share).toFixed(1))
  return {
    'found, %': percent(ours.share),
    'popular matched': ours.alarms,
    "openSquat's rule, %": percent(baseline.share),
    'its popular matched': baseline.alarms,
  }
}

const all = compare(confirmed)
console.table({
  [`all phishing hosts of ${confirmed.length} brands`]: all,
  [`resembling names of ${others.length} other brands`]: compare(others),
})
const isMet = all['found, %'] >= 11 && all['popular matched'] <= 110
console.log(`Target: 11% of all hosts with at most 110 popular domains matched: ${isMet ? 'met' : 'missed'}.`)

const guessed = confirmed.flatMap((brand) => {
  const guesses = new Set(generateCandidates(brand, MOST_CANDIDATES).map(({ domain }) => domain))
  return brand.domains.map((host) => guesses.has(splitDomain(host)?.registrable ?? host))
})
const guessedShare = (100 * guessed.filter(Boolean).length) / guessed.length
console.log(`Guessing ${MOST_CANDIDATES} names for each brand finds ${guessedShare.toFixed(1)}% of the same hosts.`)

// The brands are real names, and so are the hosts, which include the brands' own and those that resemble them.
const hosts = [...confirmed.flatMap(({ domains }) => domains), ...popular].filter((_, at) => at % 7 === 0)
const matchers = [10, 10_000].map((count) => {
  const brands = popular.filter((_, at) => at % (popular.length / count) < 1).flatMap((one) => splitDomain(one) ?? [])
  return createMatcher(brands)
})
const rounds = Array.from({ length: 5 }, () =>
  matchers.map((match) => {
    const before = process.cpuUsage()
    for (const host of hosts) match(host)
    const { user, system } = process.cpuUsage(before)
    return (user + system) / hosts.length
  }),
)
const [few = 0, many = 0] = matchers.map((_, at) => rounds.map((round) => round[at] ?? 0).sort((a, b) => a - b)[2])
console.log(`A name takes ${few.toFixed(1)} µs of CPU with 10 brands, and ${many.toFixed(1)} µs with 10,000.`)
console.log(`Ratio: ${(many / few).toFixed(2)} (target: at most 3)`)
