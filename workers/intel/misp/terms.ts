import { Buffer } from 'node:buffer'
import * as z from 'zod'
import type { Condition } from '../../../shared/corpus/indicators/publications.ts'
import { Refusal } from '../../../shared/platform/errors.ts'

/** D1's bound on a LIKE pattern. */
const LONGEST_PATTERN_BYTES = 50

/** A row must match one of `any` (if there are some), each of `all`, and none of `none`. */
export interface Terms {
  any: string[]
  all: string[]
  none: string[]
}

const term = z.union([z.string(), z.number()]).transform(String)
const termList = (most: number) => z.union([term.transform((one) => [one]), z.array(term).max(most)])

/** MISP's filter language: a term, a list in which `!` negates, or an object of OR, AND and NOT. */
export const termsField = z
  .union([
    termList(1000).transform((list) => ({
      OR: list.filter((one) => !one.startsWith('!')),
      AND: [],
      NOT: list.filter((one) => one.startsWith('!')).map((one) => one.slice(1)),
    })),
    z.strictObject({ OR: termList(1000).optional(), AND: termList(5).optional(), NOT: termList(1000).optional() }),
  ])
  .transform(({ OR = [], AND = [], NOT = [] }): Terms => ({ any: OR, all: AND, none: NOT }))

export function isPattern(text: string): boolean {
  return text.startsWith('%') || text.endsWith('%')
}

export function countPatterns(terms: Terms | undefined): number {
  return terms ? [...terms.any, ...terms.all, ...terms.none].filter(isPattern).length : 0
}

/** Turns terms into conditions, given the condition that a row matches one term of a list. */
export function applyTerms(terms: Terms | undefined, matchesOneOf: (list: string[]) => Condition): Condition[] {
  if (!terms) return []
  const required = [terms.any, ...terms.all.map((one) => [one])].filter((list) => list.length > 0).map(matchesOneOf)
  if (terms.none.length === 0) return required
  const [sql, ...values] = matchesOneOf(terms.none)
  return [...required, [`NOT (${sql})`, ...values]]
}

/** Compares SQL text with terms, in any letter case. `%` is a wildcard in a term that starts or ends with one. */
export function matchText(expression: string, list: string[]): Condition {
  const patterns = list.filter(isPattern).map((pattern) => pattern.replace(/[_\\]/g, '\\$&'))
  if (patterns.some((pattern) => Buffer.byteLength(pattern) > LONGEST_PATTERN_BYTES)) {
    throw new Refusal('invalid_request', `A filter term with % may hold at most ${LONGEST_PATTERN_BYTES} bytes.`)
  }
  return [
    `lower(${expression}) IN (SELECT lower(value) FROM json_each(?))
      OR EXISTS (SELECT 1 FROM json_each(?) pattern WHERE ${expression} LIKE pattern.value ESCAPE '\\')`,
    JSON.stringify(list.filter((one) => !isPattern(one))),
    JSON.stringify(patterns),
  ]
}
