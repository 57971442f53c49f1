import { expect, test } from 'vitest'
import { MINUTE } from '../../shared/platform/time.ts'
import { loadBuild } from '../support/use-stack.ts'
import { type Sabotage, sabotages } from './sabotage.ts'
import { soak } from './soak.ts'

const timeout = 10 * MINUTE

test('money, events and webhooks are exact after a storm of faults', { timeout }, async () => {
  const { broken } = await soak(await loadBuild(), { seconds: 18, seed: 'short' })
  expect(broken).toEqual([])
})

test('the soak notices billing that was broken on purpose', { timeout }, async () => {
  const sabotage = ['double-charge', 'skipped-annulment'] satisfies Sabotage[]
  const { broken } = await soak(await loadBuild(), {
    seconds: 4,
    seed: 'sabotage',
    sabotage,
    quota: { 'till failed after its effect': 60 },
    settleMs: 3000,
  })
  const kinds = broken.map((line) => line.split(':')[0])
  for (const name of sabotage) expect(kinds).toContain(sabotages[name].reported)
})
