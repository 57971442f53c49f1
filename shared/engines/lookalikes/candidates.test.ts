import { domainToASCII } from 'node:url'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parseHostname } from '../../identifiers/domain.ts'
import { generateCandidates, MOST_CANDIDATES } from './candidates.ts'

const generate = (label: string, suffix: string, budget: number) =>
  new Map(generateCandidates({ label, suffix }, budget).map(({ domain, technique }) => [domain, technique]))

test.each([
  ['example.net', 'suffix-swap'],
  ['examp1e.com', 'homoglyph'],
  ['exarnple.com', 'homoglyph'],
  [domainToASCII('exämple.com'), 'homoglyph'],
  [domainToASCII('ex\u0430mple.com'), 'homoglyph'],
  ['exmple.com', 'omission'],
  ['exammple.com', 'repetition'],
  ['exmaple.com', 'transposition'],
  ['exanple.com', 'replacement'],
  ['exaqmple.com', 'insertion'],
  ['exam-ple.com', 'hyphenation'],
  ['examples.xyz', 'addition'],
  ['secure-example.com', 'phishing-word'],
  ['example-app.net', 'phishing-word'],
  ['example-com.com', 'embedded-suffix'],
])('%s is made by %s, even on a small budget', (domain, technique) => {
  expect(generate('example', 'com', 1500).get(domain)).toBe(technique)
})

test('two changes are combined, and the likeliest names come first', () => {
  const candidates = generate('example', 'com', MOST_CANDIDATES)
  expect([...candidates.values()]).toEqual(expect.arrayContaining(['double-typo', 'typo-and-word']))
  const names = [...candidates.keys()]
  expect(names.indexOf('examples.com')).toBeLessThan(50)
  expect(names.indexOf('exa7ple.com')).toBeGreaterThan(2000)
})

test.each([1, 1500, MOST_CANDIDATES])(
  "every single edit on the brand's own suffix survives a budget of %i",
  (budget) => {
    const label = 'sandpipersociety'
    const edits = [...`${label} `].flatMap((_, at) => {
      const [head, tail] = [label.slice(0, at), label.slice(at)]
      const typed = [...'abcdefghijklmnopqrstuvwxyz0123456789-'].flatMap((key) => [key + tail, key + tail.slice(1)])
      return [...typed, tail.slice(1), tail.charAt(1) + tail.charAt(0) + tail.slice(2)].map((rest) => head + rest)
    })
    const candidates = generate(label, 'co.uk', budget)
    const missing = edits.filter((edit) => edit !== label && !/^-|-$/.test(edit) && !candidates.has(`${edit}.co.uk`))
    expect(missing).toEqual([])
  },
)

test('candidates are valid, distinct, within the limit and never the brand', async () => {
  const labels = fc.stringMatching(/^[a-z0-9]([a-z0-9-]{0,30}[a-z0-9])?$/)
  const examples: [string][] = [
    ['x'],
    ['163'],
    ['ab'.repeat(31)],
    ['a'.repeat(63)],
    ['a_b'],
    ['xn--mnchen-3ya'],
    ['xn--wgv71a119e'],
  ]
  const holds = (label: string) => {
    const names = generateCandidates({ label, suffix: 'com' }, MOST_CANDIDATES).map(({ domain }) => domain)
    expect(names.length).toBeLessThanOrEqual(MOST_CANDIDATES)
    expect(new Set([...names, `${label}.com`]).size).toBe(names.length + 1)
    expect(names.filter((name) => parseHostname(name) !== name)).toEqual([])
  }
  await fc.assert(fc.property(labels, holds), { seed: 1, numRuns: 14, examples })
})
