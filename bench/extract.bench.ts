// The extractor of indicators, on a report and on texts made to be slow. Each is read at two sizes: linear time means
// that four times the text takes about four times as long, and quadratic time sixteen.
import { extractIndicators } from '../shared/identifiers/extract/extract.ts'
import { extractorTraps, report } from '../test/fuzz/pasted-texts.ts'

const SMALL = 128 * 1024

function time(text: string): number {
  const passes = Array.from({ length: 3 }, () => {
    const start = process.cpuUsage()
    extractIndicators(text)
    const { user, system } = process.cpuUsage(start)
    return (user + system) / 1000
  })
  return Math.min(...passes)
}

function measure([before, piece, after]: [string, string, string]) {
  const [small = 0, large = 0] = [SMALL, 4 * SMALL].map((size) => time(`${before}${''.padEnd(size, piece)}${after}`))
  return {
    text: JSON.stringify(`${before.slice(-12)}${piece.slice(0, 32)}…`),
    '512 KiB, ms': Math.round(large),
    ratio: +(large / small).toFixed(1),
  }
}

const ordinary = measure(['', report, ''])
const traps = extractorTraps.map(measure).sort((a, b) => b['512 KiB, ms'] - a['512 KiB, ms'])
console.table([ordinary, ...traps.slice(0, 10)])
// A few milliseconds are mostly noise.
const worst = Math.max(...traps.filter((trap) => trap['512 KiB, ms'] >= 20).map(({ ratio }) => ratio))
console.log(`A report: ${ordinary.ratio} times as long. The worst of ${traps.length} traps: ${worst}.`)
if (worst > 8) process.exitCode = 1
