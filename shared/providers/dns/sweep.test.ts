import { expect, test } from 'vitest'
import { unanswered } from '../../verdicts/reading.ts'
import { toDnsAnswer } from './resolver.ts'
import { sweepNames } from './sweep.ts'

test('one lost probe of a wildcard zone hides no real registration', async () => {
  let probes = 0
  async function resolve(name: string) {
    const isLost = name.length > 20 && probes++ % 2 === 0
    if (isLost) return unanswered('dns', 'timeout', 'did not answer in time')
    return toDnsAnswer(0, [name === 'real.example' ? '192.0.2.1' : '192.0.2.50'])
  }
  const options = { deadline: Number.POSITIVE_INFINITY, known: [] }
  const { resolutions } = await sweepNames({ lanes: 1, resolve }, ['real.example', 'guess.example'], options)
  expect(Object.fromEntries(resolutions)).toEqual({ 'real.example': ['192.0.2.1'], 'guess.example': [] })
})
