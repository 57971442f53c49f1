import { expect, test } from 'vitest'
import { deriveFrequencies } from '../bench/lookalikes/derive.ts'
import { ourRule, scoreRule } from '../bench/lookalikes/matching.ts'
import { countUnseenHits } from '../bench/lookalikes/recall.ts'
import { parseReported } from '../bench/lookalikes/reported.ts'
import { MOST_CANDIDATES } from '../shared/engines/lookalikes/candidates.ts'
import frequencies from '../shared/engines/lookalikes/frequencies.json' with { type: 'json' }
import { hasSharedData, readShared } from './support/shared-data.ts'

const readBrands = () => parseReported(readShared('lookalikes.tsv'))

test.skipIf(!hasSharedData)('at least 18% of reported domains are generated for a brand that was left out', () => {
  const brands = readBrands()
  const hits = brands.flatMap((brand) => countUnseenHits(brands, brand, [MOST_CANDIDATES])).reduce((a, b) => a + b)
  expect(hits / brands.flatMap((brand) => brand.domains).length).toBeGreaterThanOrEqual(0.18)
})

test.skipIf(!hasSharedData)('the committed tables are what the script derives, and name no brand', () => {
  const brands = readBrands()
  expect(frequencies).toEqual(deriveFrequencies(brands))
  expect(brands.filter(({ label }) => JSON.stringify(frequencies).includes(label))).toEqual([])
})

test.skipIf(!hasSharedData)('the matcher finds 11% of confirmed phishing hosts, and few popular domains', () => {
  const popular = readShared('popular-domains.txt').trim().split('\n')
  const { share, alarms } = scoreRule(ourRule, parseReported(readShared('phishing-hosts.tsv')), popular)
  expect(share).toBeGreaterThanOrEqual(0.11)
  expect(alarms).toBeLessThanOrEqual(110)
})
