import { parseArgs } from 'node:util'
import { buildService } from '../../cli/runtime/build.ts'
import { randomHex } from '../../shared/platform/vault.ts'
import { type Sabotage, sabotages } from './sabotage.ts'
import { soak } from './soak.ts'

const MOST_SHOWN = 10

const { values } = parseArgs({
  options: {
    seconds: { type: 'string', default: '300' },
    seed: { type: 'string', default: randomHex(4) },
    sabotage: { type: 'string', multiple: true, default: [] },
  },
})
const seconds = Number(values.seconds)
if (!(seconds > 0) || !values.sabotage.every((name) => Object.hasOwn(sabotages, name))) {
  console.error(`Usage: npm run soak -- [--seconds N] [--seed S] [--sabotage ${Object.keys(sabotages).join('|')}]`)
  process.exit(2)
}

console.log(`Soaking for ${seconds} s with seed ${values.seed}.`)
const { purchases, happened, broken } = await soak(await buildService(), {
  seconds,
  seed: values.seed,
  sabotage: values.sabotage as Sabotage[],
})
for (const [what, count] of Object.entries(happened)) console.log(`${String(count).padStart(8)}  ${what}`)
console.log(`${purchases} purchases.`)
for (const [kind, lines] of Map.groupBy(broken, (line) => line.split(':')[0])) {
  console.log(`\nBroken, ${lines.length} of "${kind}":\n${lines.slice(0, MOST_SHOWN).join('\n')}`)
}
if (broken.length === 0) console.log('Every promise held.')
process.exitCode = broken.length === 0 ? 0 : 1
