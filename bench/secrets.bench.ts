// The secret engine beside secretlint's recommended preset, in one process on the same files.
//
// The files are source from node_modules: each .js, .mjs, .cjs, .ts, .json and .md file of up to 256 KB, taken in the
// order of its path's digest until there are 10 MB (or BENCH_MB). BENCH_DIR names another folder, of which .py, .c and
// .h files are read too. The tools take turns, and each one's figure is the best of its seven passes.
// Every finding is listed, to be judged by eye. Then texts made to be slow, one for each keyword of each rule, are
// scanned at two sizes: linear time means that four times the text takes about four times as long.
import { readdirSync, readFileSync, statSync } from 'node:fs'
import { join, relative } from 'node:path'
import { lintSource } from '@secretlint/core'
import { creator } from '@secretlint/secretlint-rule-preset-recommend'
import { rules } from '../shared/engines/secrets/rules/index.ts'
import { scanText } from '../shared/engines/secrets/scan.ts'
import { sha256Hex } from '../shared/platform/vault.ts'

const modules = process.env.BENCH_DIR ?? join(import.meta.dirname, '../node_modules/')

function pickFiles(wantedBytes: number): { filePath: string; content: string }[] {
  const paths = readdirSync(modules, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.(?:[mc]?js|ts|json|md|py|[ch])$/.test(entry.name))
    .map((entry) => relative(modules, join(entry.parentPath, entry.name)))
    .map((path) => ({ path, order: sha256Hex(path) }))
    .sort((a, b) => (a.order < b.order ? -1 : 1))
  const files = []
  let bytes = 0
  for (const { path } of paths) {
    const { size } = statSync(join(modules, path))
    if (size > 256_000) continue
    files.push({ filePath: path, content: readFileSync(join(modules, path), 'utf8') })
    bytes += size
    if (bytes >= wantedBytes) break
  }
  return files
}

async function time(work: () => unknown, passes = 3): Promise<number> {
  let best = Number.POSITIVE_INFINITY
  for (let pass = 0; pass < passes; pass++) {
    const start = performance.now()
    await work()
    best = Math.min(best, performance.now() - start)
  }
  return best
}

const files = pickFiles(Number(process.env.BENCH_MB ?? 10) * 1e6)
const megabytes = files.reduce((sum, file) => sum + Buffer.byteLength(file.content), 0) / 1e6
const config = { rules: [{ id: creator.meta.id, rule: creator }] }
const findAll = () =>
  files.flatMap(({ filePath, content }) =>
    scanText(content).secrets.map(({ type, line }) => `${type} at ${filePath}:${line}`),
  )

async function lintAll(): Promise<void> {
  for (const file of files)
    await lintSource({ source: { ...file, contentType: 'text' }, options: { config, noPhysicFilePath: true } })
}

let [ours, theirs] = [Number.POSITIVE_INFINITY, Number.POSITIVE_INFINITY]
for (let pass = 0; pass < 7; pass++) {
  ours = Math.min(ours, await time(findAll, 1))
  theirs = Math.min(theirs, await time(lintAll, 1))
}
const speed = (ms: number) => `${((1000 * megabytes) / ms).toFixed(1)} MB/s`
console.log(`${megabytes.toFixed(1)} MB in ${files.length} files`)
console.log(`Redshank, ${rules.length} rules: ${speed(ours)}`)
console.log(`secretlint: ${speed(theirs)}`)
console.log(`Ratio: ${(theirs / ours).toFixed(1)} (target: at least 5)`)
const findings = findAll()
console.log([`Findings: ${findings.length} (target: at most 3 false ones in 10 MB)`, ...findings].join('\n  '))

const keywords = new Set(rules.flatMap((rule) => rule.forms.flatMap((form) => form.keywords)))
const others = ['-----BEGIN PRIVATE KEY'.concat('-----'), 'key=x1Qz7', 'a://b:', btoa('a harmless text of 27 bytes')]
const units = [...keywords, ...others].flatMap((keyword) =>
  ['', '-', '/', '=', ':', ' ', '="', '>', ' {'].map((joint) => keyword + joint),
)
const scanRepeated = (unit: string, length: number, passes?: number) => {
  const text = unit.repeat(length / unit.length)
  return time(() => scanText(text), passes)
}
const probes = []
for (const unit of units) probes.push({ unit, ms: await scanRepeated(unit, 2 ** 13, 2) })
console.log(`\nThe slowest of ${units.length} repeated keywords, at 1 MiB and against 256 KiB (target: about 4):`)
for (const { unit } of probes.sort((a, b) => b.ms - a.ms).slice(0, 8)) {
  const [small, large] = [await scanRepeated(unit, 2 ** 18), await scanRepeated(unit, 2 ** 20)]
  console.log(`  ${unit}: ${large.toFixed(0)} ms, ratio ${(large / small).toFixed(1)}`)
}
