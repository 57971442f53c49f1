import type { Field } from '../../client/fields.ts'
import { parseCveId } from '../../shared/identifiers/cve.ts'
import { parseIndicator } from '../../shared/identifiers/indicator.ts'
import { attempt, InvalidValue } from '../../shared/identifiers/invalid.ts'

const parsers: Record<string, (text: string) => unknown> = {
  email: (text) => parseIndicator(text, 'email'),
  domain: (text) => parseIndicator(text, 'domain'),
  ip: (text) => parseIndicator(text, 'ip'),
  url: (text) => parseIndicator(text, 'url'),
  phone: (text) => parseIndicator(text, 'phone'),
  wallet: (text) => parseIndicator(text, 'wallet'),
  contract: (text) => parseIndicator(text, 'wallet'),
  indicator: (text) => parseIndicator(text),
  cve: parseCveId,
}

/**
 * The field that takes a value, or why none does. A bad value is stopped here, because it would spoil the call of its
 * neighbours, and may be a card number or hold a password.
 */
export function chooseField(fields: Field[], value: string): { field: Field; text: string } | { fault: string } {
  const field = findLikeliest(fields, value)
  if (!field) return { fault: `It fits none of the fields ${fields.map(({ name }) => name).join(', ')}.` }
  // A URL's parser would take the further cells of a row for part of its path.
  if (field.identifier && value.includes('\t')) return { fault: 'It is more than one value. A table needs a header.' }
  // A domain stands for its subdomains.
  const text = field.identifier === 'indicator' ? value.replace(/^\*\./, '') : value
  try {
    parsers[field.identifier ?? '']?.(text)
    return { field, text }
  } catch (error) {
    if (!(error instanceof InvalidValue)) throw error
    return { fault: `The ${field.identifier} ${error.message}.` }
  }
}

function findLikeliest(all: Field[], value: string): Field | undefined {
  const fields = all.filter(({ pattern, identifier }) => identifier || !pattern || new RegExp(pattern).test(value))
  const kind = /^cve-/i.test(value) ? 'cve' : attempt((text) => parseIndicator(text).type, value)
  const taking = (identifier: unknown) => fields.find((field) => field.identifier && field.identifier === identifier)
  return (
    fields.find(({ isRequired, identifier }) => isRequired && identifier === kind) ??
    taking(kind) ??
    fields.find(({ isRequired }) => isRequired) ??
    (kind === 'domain' ? taking('url') : undefined) ??
    (kind === 'url' ? taking('domain') : undefined) ??
    fields.find(({ identifier }) => !identifier) ??
    fields[0]
  )
}
