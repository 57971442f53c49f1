import { expect, test } from 'vitest'
import { assess, getCoverage, NoVerdict } from './coverage.ts'
import { answered, unanswered, uncovered } from './reading.ts'

const fine = answered('hibp', null)
const failed = unanswered('hudsonrock', 'failed', 'answered with status 500')
const throttled = unanswered('goplus', 'rate_limited', 'is rate-limiting us', { retryAfter: 7 })
const keyless = unanswered('twilio', 'not_configured', 'needs a key', { permanent: true })
const refused = unanswered('twilio', 'failed', 'refused our key', { permanent: true })
const empty = unanswered('sessions', 'not_loaded', 'was never loaded', { permanent: true })
const unreadable = unanswered('sessions', 'failed', 'could not be read')

test('a lost enrichment is listed and degrades nothing', () => {
  expect(assess({ restsOn: [fine], enrichedBy: [failed], flagged: false })).toMatchObject({
    degraded: false,
    consulted: [{ status: 'ok' }, { status: 'failed', as_of: null, detail: 'Hudson Rock answered with status 500.' }],
  })
})

test('a lost or stale source that the verdict rests on degrades it', () => {
  expect(assess({ restsOn: [fine, failed], flagged: false }).degraded).toBe(true)
  expect(assess({ restsOn: [{ ...fine, status: 'stale' }], flagged: false }).degraded).toBe(true)
})

test('only a source that the verdict rests on, or the check itself, covers the subject', () => {
  expect(assess({ restsOn: [fine], flagged: false }).covered).toBe(true)
  expect(assess({ restsOn: [], enrichedBy: [fine], flagged: false }).covered).toBe(false)
  expect(assess({ restsOn: [{ ...fine, status: 'stale' }], flagged: false }).covered).toBe(false)
  expect(assess({ restsOn: [], examinedInput: true, flagged: false }).covered).toBe(true)
})

test('with every source lost, only a finding is still an answer', () => {
  expect(() => assess({ restsOn: [failed], enrichedBy: [fine], flagged: false })).toThrow(NoVerdict)
  expect(assess({ restsOn: [failed], enrichedBy: [fine], flagged: true })).toMatchObject({
    flagged: true,
    degraded: true,
  })
})

test('a source that was read several times is reported once, by its worst reading', () => {
  const restsOn = [answered('hudsonrock', null), failed, answered('hudsonrock', null)]
  expect(getCoverage({ restsOn, flagged: false }).consulted).toMatchObject([{ status: 'failed' }])
})

test.each([
  ['a fault', [failed], 502, 'source_unavailable', true],
  ['throttling among other faults', [failed, throttled], 429, 'rate_limited', true],
  ['a missing key', [keyless], 502, 'not_configured', false],
  ['a refused key', [refused], 502, 'source_unavailable', false],
  ['a missing key beside a fault', [keyless, failed], 502, 'source_unavailable', true],
  ['a part that was never loaded', [empty], 500, 'not_configured', false],
  ['a spelling that cannot be searched', [uncovered('xposedornot', 'cannot search it')], 502, 'no_verdict', false],
  ['a kind that is not held', [uncovered('indicators', 'holds no domains')], 500, 'not_configured', false],
  ['an unreadable corpus', [unreadable], 500, 'source_unavailable', true],
])('no verdict for %s', (_, gaps, status, code, retryable) => {
  const error = new NoVerdict(gaps)
  expect(error).toMatchObject({ status, code, retryable })
  expect(error.message).toMatch(retryable ? /A retry may help\.$/ : /A retry cannot help\.$/)
  expect(error.extras.retryAfter).toBe(status === 429 ? 7 : undefined)
})
