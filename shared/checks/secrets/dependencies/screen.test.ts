import { expect, test } from 'vitest'
import { answered } from '../../../verdicts/reading.ts'
import { getReadings, screenPackages } from './screen.ts'

test("repeated calls finish 5,000 packages, and none passes an invocation's limits", async () => {
  const names = Array.from({ length: 5000 }, (_, index) => `p${index}`)
  const stored = new Map<string, unknown>()
  const used = { kv: 0, subrequests: 0 }
  const cache = {
    async remember({ policy, subject }, { load, classify }) {
      const cached = stored.has(policy + subject)
      const value = cached ? stored.get(policy + subject) : await load()
      const isKept = !cached && classify(value) !== null
      if (isKept) stored.set(policy + subject, value)
      used.kv += isKept ? 2 : 1
      return { value, cached }
    },
  }
  async function request({ source, url }) {
    // One to the provider's budget, and one to the provider.
    used.subrequests += 2
    const reply = source === 'npm' ? { name: 'p', maintainers: [`${url.slice(1, -1)}@dev.example`] } : { stealers: [] }
    return answered(source, { status: 200, body: Buffer.from(JSON.stringify(reply)) })
  }
  const env = { DATA_KEY: 'key' }

  const progress: number[] = []
  while (progress.at(-1) !== names.length && progress.length < 4) {
    Object.assign(used, { kv: 0, subrequests: 0 })
    const context: any = { env, settings: env, cache, egress: { request }, deadline: Number.POSITIVE_INFINITY }
    const screenings = await screenPackages(names, context)
    progress.push(screenings.filter((screening) => getReadings(screening).every((reading) => reading.ok)).length)
    expect(used.kv).toBeLessThanOrEqual(1000)
    expect(used.kv + used.subrequests).toBeLessThanOrEqual(10_000)
  }
  expect(progress[0]).toBeLessThan(names.length)
  expect(progress.at(-1)).toBe(names.length)
})
