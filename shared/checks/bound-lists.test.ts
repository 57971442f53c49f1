import { expect, test } from 'vitest'
import { withTotal } from '../platform/lists.ts'
import { boundLists } from './bound-lists.ts'

test('an answer within the limit is unchanged', () => {
  const data = { count: 2, names: ['a', 'b'], nested: { none: null, whole: withTotal([1], 1) } }
  expect(boundLists(data, 2)).toEqual(data)
})

test('each list that was cut, here or by its query, is named with its true total', () => {
  const data = { truncated: false, results: [{ names: withTotal(['a'], 70) }, { names: ['a', 'b', 'c'] }, {}] }
  expect(boundLists(data, 2)).toEqual({
    truncated: true,
    results: [{ names: ['a'] }, { names: ['a', 'b'] }],
    truncated_lists: [
      { path: 'results', kept: 2, total: 3 },
      { path: 'results[0].names', kept: 1, total: 70 },
      { path: 'results[1].names', kept: 2, total: 3 },
    ],
  })
})
