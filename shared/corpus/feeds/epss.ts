import { DAY } from '../../platform/time.ts'
import { addEpssScore, type EpssBlocks, replaceEpss } from '../epss.ts'
import { downloadIfChanged } from './download.ts'
import { type Feed, requireSimilarSize } from './feed.ts'
import { readLines, skipLine } from './formats.ts'

const DAILY_FILE = 'https://epss.empiricalsecurity.com/epss_scores-current.csv.gz'

/** The file never quotes a field. Small scores come as `7e-05`. */
const ROW = /^(CVE-\d{4}-\d{4,12}),([\d.e-]+),([\d.e-]+)(?:,|$)/i

const isProbability = (value: number) => value >= 0 && value <= 1

export const epss: Feed = {
  name: 'epss',
  part: 'epss',
  intervalMs: DAY,
  sync: (run) =>
    downloadIfChanged(run, DAILY_FILE, async (body) => {
      const blocks: EpssBlocks = new Map()
      let records = 0
      for await (const lines of readLines(body, /^\w/)) {
        for (const line of lines) {
          const [, cveId, ...numbers] = ROW.exec(line.text) ?? []
          const [score = -1, percentile = -1] = numbers.map(Number)
          if (cveId && isProbability(score) && isProbability(percentile)) {
            addEpssScore(blocks, cveId.toUpperCase(), { score, percentile })
            records++
          } else if (!line.text.startsWith('cve,')) skipLine(run, line, /^C(VE?)?($|-)/)
        }
      }
      requireSimilarSize(records, run.previousRecords)
      await replaceEpss(run.env, blocks)
      return records
    }),
}
