import type { Origin, Release } from './dependency.ts'

const NAME = /^[a-z0-9](?:[a-z0-9-]{0,200}[a-z0-9])?$/
const VERSION = /^v?(\d[\w.+!-]{0,100})$/

/** PyPI takes no notice of case, nor of which signs stand between words (PEP 503). */
export function normaliseName(name: string): string {
  return name.toLowerCase().replace(/[-_.]+/g, '-')
}

export function toPythonRelease(spelled: string, version: string, origin: Origin): Release {
  const name = normaliseName(spelled)
  if (origin !== 'registry') return { ecosystem: 'PyPI', name: spelled, version: null, origin }
  if (!NAME.test(name)) return toPythonRelease(spelled, '', 'invalid_name')
  return { ecosystem: 'PyPI', name, version: VERSION.exec(version)?.[1] ?? null, origin }
}
