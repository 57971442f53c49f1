import { expect, test } from 'vitest'
import { hasSharedData, readShared } from '../../../test/support/shared-data.ts'
import { chooseLogs } from './log-list.ts'

test.skipIf(!hasSharedData)("of Chrome's list, the usable and qualified shards that have not ended are chosen", () => {
  const chosen = chooseLogs(JSON.parse(readShared('formats/ct/all_logs_list.json')), Date.parse('2026-12-20'))
  expect(chosen).toHaveLength(20)
  expect(chosen.filter((url) => url.includes('sycamore'))).toEqual([
    'https://mon.sycamore.ct.letsencrypt.org/2027h1/',
    'https://mon.sycamore.ct.letsencrypt.org/2027h2/',
  ])
})

test('one entry that cannot be read costs only itself', () => {
  const log = { monitoring_url: 'https://log.example/', state: { usable: {} } }
  expect(chooseLogs({ operators: [{}, { tiled_logs: [{ state: 1 }, log] }] }, 0)).toEqual([log.monitoring_url])
  expect(chooseLogs('<html>', 0)).toEqual([])
})
