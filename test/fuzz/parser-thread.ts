// Runs the properties of one parser at a time, and says what it is about to try, in case it never comes back.
import { inspect } from 'node:util'
import { parentPort, workerData } from 'node:worker_threads'
import * as fc from 'fast-check'
import type * as z from 'zod'
import { recordSchemas } from '../../shared/corpus/records.ts'
import { validate } from '../../shared/identifiers/validate.ts'
import { publicRoutes } from '../../site/reference/routes.ts'
import { damageBytes, damageDocument, listSlots, stretch, stretchOf } from './damage.ts'
import { fromSchema } from './from-schema.ts'
import { FIELDS, parsers } from './parsers.ts'
import { runs } from './runs.ts'
import { sign } from './values.ts'

const USUAL_BODY = 64 * 1024

const announce = (input: unknown) => parentPort?.postMessage({ trying: inspect(input, { breakLength: 200 }) })

async function fuzzParser(name: string): Promise<void> {
  const { samples, usualBytes, traps = [], refusals, parse } = parsers[name]
  const attempt = async (input: unknown, shown = input) => {
    announce(shown)
    try {
      await parse(input, workerData.folder)
    } catch (error) {
      if (!refusals.some((refusal) => error instanceof refusal)) throw error
    }
  }
  for (const sample of samples) await parse(sample, workerData.folder)

  const damaged = samples.map((one) => (typeof one === 'string' ? damageDocument(one) : damageBytes(fc.constant(one))))
  const whenDamaged = fc.asyncProperty(fc.oneof(...damaged), (input) => attempt(input))
  await fc.assert(whenDamaged, runs(name, 100))
  if (!usualBytes) return
  for (const [before, piece, after] of traps) {
    await attempt(stretch({ before, piece, after }, 10 * usualBytes), { before, piece })
  }
  const stretches = fc.oneof(...(samples as string[]).map(stretchOf))
  const whenStretched = fc.asyncProperty(stretches, (how) => attempt(stretch(how, 10 * usualBytes), how))
  await fc.assert(whenStretched, { ...runs(name, 5), endOnFailure: true })
}

async function fuzzFields(): Promise<void> {
  const schemas = new Map<z.ZodType, string>(Object.entries(recordSchemas).map(([kind, schema]) => [schema, kind]))
  for (const { body, query, path } of publicRoutes)
    for (const one of [body?.schema, query]) if (one) schemas.set(one, path)
  for (const [schema, name] of schemas) {
    const property = fc.asyncProperty(fromSchema(schema), sign, async (value, piece) => {
      announce({ name, value, piece })
      const stretched = structuredClone(value)
      const filling = stretch({ before: '', piece, after: '?' }, 10 * USUAL_BODY)
      for (const [holder, key] of listSlots(stretched)) if (typeof holder[key] === 'string') holder[key] += filling
      validate(schema, stretched)
    })
    await fc.assert(property, { ...runs(name, 8), endOnFailure: true })
  }
}

parentPort?.on('message', async (name) => {
  const failure = await (name === FIELDS ? fuzzFields() : fuzzParser(name)).catch((error) => inspect(error))
  parentPort?.postMessage({ isDone: true, failure })
})
