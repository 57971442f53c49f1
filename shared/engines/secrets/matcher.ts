import { isPlaceholder, isPlausibleValue } from './plausibility.ts'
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

/** From a keyword in a name to the value assigned to it, in most languages and configuration formats. */
const ASSIGNMENT = /([\w.-]{1,60})(?:\\?["'`])?\]?[ \t]{0,20}(?:=>|:=|[:=]|[ ,](?= ?["']))[ \t]{0,20}(?:\\?["'`])?/y
const SECRET_NAME = /(?:key|token|secret|password)$/i
/** The middle of a word, unless that word is an escape such as `\n` or `%3D`. */
const INSIDE_WORD = /(?<=[A-Za-z0-9])(?<!\\[nrt]|%[0-9A-F]{2}|\\u00[0-9a-fA-F]{2})(?=[A-Za-z0-9])/y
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
  return matcher.form.anchor === 'name' ? matchNamed(matcher, text, position) : matchPrefixed(matcher, text, position)
}

function matchNamed({ keyword, body }: Matcher, text: string, position: number): Attempt | null {
  if (text.slice(position, position + keyword.length).toLowerCase() !== keyword) return null
  const [assignment = '', name = ''] = matchAt(ASSIGNMENT, text, position) ?? []
  if (!SECRET_NAME.test(name)) return null
  const start = position + assignment.length
  const value = matchAt(body, text, start)?.[0]
  return value && isPlausibleValue(value) ? { start, end: start + value.length } : null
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
  const isPlausible = form.isPlausible?.(text.slice(start, end)) ?? !isPlaceholder(rest)
  return { start: isInContext && isPlausible ? start : null, end }
}

function matchAt(sticky: RegExp, text: string, position: number): RegExpExecArray | null {
  sticky.lastIndex = position
  return sticky.exec(text)
}
