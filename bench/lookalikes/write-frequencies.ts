// Rewrites the generator's tables: `node bench/lookalikes/write-frequencies.ts REPORTED.tsv`, then `npm run format`.
import { readFileSync, writeFileSync } from 'node:fs'
import { deriveFrequencies } from './derive.ts'
import { parseReported } from './reported.ts'

const [, , table] = process.argv
if (!table) {
  console.error('Name a tab-separated file: a header row, then a brand domain and a reported lookalike on each row.')
  process.exit(2)
}
const frequencies = deriveFrequencies(parseReported(readFileSync(table, 'utf8')))
writeFileSync(new URL('../../shared/engines/lookalikes/frequencies.json', import.meta.url), JSON.stringify(frequencies))
