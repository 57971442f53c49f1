import { describe, expect, test } from 'vitest'
import { expandExample } from '../../../simulator/fake-secrets.ts'
import { secretExamples } from '../../../simulator/secret-examples.ts'
import { getFingerprint } from './describe.ts'
import { LLM_PROVIDERS } from './rule.ts'
import { rules } from './rules/index.ts'
import { scanText } from './scan.ts'

const RANDOM_PART = /\{[a-zA-Z](\d+)\}/g
const find = (text: string) => scanText(text).secrets.map(({ type, fingerprint }) => ({ type, fingerprint }))

test('there are at least 300 rules for vendors, each with examples, and all 14 LLM providers are covered', () => {
  expect(rules.filter((rule) => rule.confidence === 'high').length).toBeGreaterThanOrEqual(300)
  expect(rules.map((rule) => rule.type).sort()).toEqual(Object.keys(secretExamples).sort())
  expect(rules.flatMap((rule) => rule.llmProvider ?? []).sort()).toEqual(LLM_PROVIDERS)
  expect(LLM_PROVIDERS).toHaveLength(14)
})

test('every form has keywords that the index can hold, and no unbounded repetition', () => {
  for (const { keywords, body } of rules.flatMap((rule) => rule.forms)) {
    expect(keywords.filter((keyword) => keyword.length < 3)).toEqual([])
    expect(body.source.replace(/\\./g, '').replace(/\[[^\]]*\]/g, '')).not.toMatch(/[*+]|,\}/)
  }
})

describe.each(Object.entries(secretExamples))('%s', (type, templates) => {
  test('is found bare, quoted and in a line of other text', () => {
    for (const template of templates) {
      for (let seed = 0; seed < 20; seed++) {
        const { secret, text } = expandExample(template, `${seed}`)
        const name = text.slice(0, -secret.length - 1)
        const settings = name.includes(' ')
          ? []
          : name
            ? [`"${name}": "${secret}",`, `${name.toLowerCase()} = '${secret}'`]
            : [`f("${secret}")`]
        for (const setting of [text, `export ${text} # note\r\n`, ...settings]) {
          expect(find(setting), setting).toEqual([{ type, fingerprint: getFingerprint(secret) }])
        }
      }
    }
  })

  test('is not found cut short, filled with x or zeros, or without its name', () => {
    for (const template of templates) {
      const { secret, text } = expandExample(template, 'miss')
      const fill = (character: string) => template.replace(RANDOM_PART, (_, length) => character.repeat(length))
      const altered = [fill('x'), fill('X'), fill('0'), template.replace(RANDOM_PART, '{a3}')]
      const misses = altered.filter((one) => one !== template).map((one) => expandExample(one, 'miss').text)
      for (const miss of [...misses, text.slice(0, 12), ...(text === secret ? [] : [`checksum=${secret}`])]) {
        expect(
          find(miss).map((match) => match.type),
          miss,
        ).not.toContain(type)
      }
    }
  })
})
