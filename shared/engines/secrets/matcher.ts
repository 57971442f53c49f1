import { readAssignment } from './assignment.ts'
import { isPlaceholder, isVendorSecret } from './plausibility.ts'
import type { Form, Rule } from './rule.ts'

/** One keyword of one form, ready to be tried at a position. */
export interface Matcher {
  keyword: string
  rule: Rule
  form: Form
  body: RegExp
  lead: RegExp | null
}

export interface Attempt {
  /** Null where no secret stands. */
  start: number | null
  /** Where the secret ends, or else where this matcher is next worth trying. */
  end: number
}

/** The middle of a word, unless that word is an escape such as `\n` or `%3D`. */
const INSIDE_WORD = /(?<=[A-Za-z0-9])(?<!\\[nrt]|%[0-9A-F]{2}|\\u00[0-9a-fA-F]{2})(?=[A-Za-z0-9])/y
/** A vendor's short name must start a word: `lob` is also in `global`. */
const AFTER_LETTER = /(?<=[a-z])(?<!\\n)[a-z]|(?<=[A-Z])[A-Z]{2}/y
/** A line of a documentation comment or a doctest, where a value of no vendor's format is made up. */
const IN_CODE_EXAMPLE = /(?<=\n[ \t]{1,40}(?:\*|>>>|\.\.\.) [^\n]{0,160})/y
const WORD = /[\w-]*/y
const NEAR = 160

export function createMatchers(rule: Rule): Matcher[] {
  return rule.forms.flatMap((form) => {
    // A value with no prefix must not be the start of a longer one, or of a call.
    const end = form.anchor === 'name' ? '(?![\\w+/(-])' : '(?:(?<=-----)|(?!\\w))'
    const body = new RegExp(`(?:${form.body.source})${end}`, 'y')
    const lead = form.lead ? new RegExp(`(?<=(${form.lead.source}))`, 'y') : null
    return form.keywords.map((keyword) => ({ keyword, rule, form, body, lead }))
  })
}

/** Null where the keyword does not stand at `position` after all. */
export function attemptMatch(matcher: Matcher, text: string, position: number): Attempt | null {
  const attempt = (matcher.form.anchor === 'name' ? matchNamed : matchPrefixed)(matcher, text, position)
  if (!attempt || attempt.start === null || matcher.rule.confidence === 'high') return attempt
  return matchAt(IN_CODE_EXAMPLE, text, attempt.start) ? null : attempt
}

function matchNamed({ keyword, form, body, lead }: Matcher, text: string, position: number): Attempt | null {
  const assignment = readAssignment(text, position, body)
  if (!assignment || text.slice(position, position + keyword.length).toLowerCase() !== keyword) return null
  if (lead && !matchAt(lead, text, position)) return null
  const { value, valueStart: start } = assignment
  const isSecret = form.fits
    ? form.fits(value, assignment)
    : (keyword.length > 5 || !matchAt(AFTER_LETTER, text, position)) && isVendorSecret(value, assignment, keyword)
  return isSecret ? { start, end: start + value.length } : null
}

function matchPrefixed({ keyword, form, body, lead }: Matcher, text: string, position: number): Attempt | null {
  if (!text.startsWith(keyword, position)) return null
  const before = lead ? matchAt(lead, text, position)?.[1] : ''
  if (before === undefined || (!lead && matchAt(INSIDE_WORD, text, position))) return null

  const bodyStart = position + keyword.length
  const rest = matchAt(body, text, bodyStart)?.[0]
  // Skipping the rest of the word keeps a word made of prefixes from being read once for each of them.
  if (!rest) return { start: null, end: position + (matchAt(WORD, text, position)?.[0].length ?? 0) }

  const start = position - before.length
  const end = bodyStart + rest.length
  const isInContext = form.near?.test(text.slice(Math.max(0, start - NEAR), end + NEAR)) ?? true
  const isPlausible = form.isPlausible?.(text.slice(start, end)) ?? !isPlaceholder(before + rest)
  return { start: isInContext && isPlausible ? start : null, end }
}

function matchAt(sticky: RegExp, text: string, position: number): RegExpExecArray | null {
  sticky.lastIndex = position
  return sticky.exec(text)
}
