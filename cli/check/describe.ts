import { type Field, listFields } from '../../client/fields.ts'
import type { CheckListing } from '../../client/index.ts'
import { isObject } from '../../shared/platform/is-object.ts'
import type { Consulted } from '../../shared/verdicts/coverage.ts'
import { formatOutcome, formatTable, toPrintable } from '../output.ts'
import type { Result } from './run-job.ts'

const BOOKKEEPING = [
  'outcome',
  'degraded',
  'consulted',
  'checked_at',
  'valid_for_seconds',
  'record_type',
  'poll_endpoint',
]

const formatPrice = ({ price_usd }: CheckListing) => `$${price_usd.toFixed(2)}`

export function describeCatalogue(checks: CheckListing[]): string[] {
  const rows = checks.map((check) => [
    check.name,
    formatPrice(check),
    (check.available ? '' : '(unavailable) ') + check.summary,
  ])
  return [
    ...formatTable([['CHECK', 'PRICE', ''], ...rows]),
    '',
    "`redshank check NAME` shows a check's fields, and what it needs.",
  ]
}

export function describeCheck(check: CheckListing): string[] {
  const toRow = ({ name, choices, identifier, type, isList, isRequired, description }: Field) => [
    `  ${name}`,
    (isList ? 'list of ' : '') + (choices?.join(' | ') ?? identifier ?? type ?? 'JSON'),
    isRequired ? 'required' : '',
    description ?? '',
  ]
  return [
    `${check.name} (${formatPrice(check)}): ${check.summary}`,
    check.description,
    ...check.needs.map((need) => `This deployment needs ${need}.`),
    '',
    ...formatTable(listFields(check).map(toRow)),
  ]
}

/** A headline, then what went wrong, if anything. With `isFull`, the whole answer too. */
export function describeResult({ label, outcome, reason, data, scan, error }: Result, isFull: boolean): string[] {
  const missing = ((data?.consulted ?? []) as Consulted[]).filter(({ status }) => status !== 'ok')
  const sources = missing.map(({ source, status }) => `${source} (${status.replace('_', ' ')})`).join(', ')
  const shown = Object.entries({ ...data, ...scan }).filter(([name]) => !BOOKKEEPING.includes(name))
  const details = [
    ...(error ? [error] : []),
    ...(data?.degraded ? [`Incomplete${sources && `, without ${sources}`}.`] : []),
    ...(isFull && sources && !data?.degraded ? [`Without ${sources}.`] : []),
    ...(scan?.status === 'pending' ? [`The scan has not ended. Its result will be at ${data?.poll_endpoint}.`] : []),
    ...(isFull ? outline(Object.fromEntries(shown)) : []),
  ]
  return [
    `${formatOutcome(outcome)}  ${toPrintable([label, reason].filter(Boolean).join('  '))}`.trimEnd(),
    ...details.map((line) => `  ${toPrintable(line)}`),
  ]
}

/** Any answer as an indented outline, so that a new check needs no code here. */
function outline(object: Record<string, unknown>): string[] {
  return Object.entries(object).flatMap(([name, value]) => {
    const indent = (lines: string[]) => [`${name}:`, ...lines.map((line) => `  ${line}`)]
    if (isObject(value)) return indent(outline(value))
    if (!Array.isArray(value)) return [`${name}: ${value ?? 'null'}`]
    if (value.length > 1 && value.some((item) => typeof item === 'string' && /[,.]( |$)/.test(item)))
      return indent(value.map((item) => `- ${item}`))
    if (!value.some(isObject)) return [`${name}: ${value.join(', ') || 'none'}`]
    return indent(value.flatMap((item) => outline(item).map((line, at) => (at === 0 ? '- ' : '  ') + line)))
  })
}
