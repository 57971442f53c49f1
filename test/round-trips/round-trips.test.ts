import { expect, test } from 'vitest'
import { loadBuild } from '../support/use-stack.ts'
import { countRoundTrips } from './count.ts'

test('a cached call waits for storage at most twice', async () => {
  expect(await countRoundTrips(await loadBuild())).toEqual({ miss: 4, coldHit: 2, warmHit: 1 })
})
