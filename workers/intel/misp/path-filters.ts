import { Refusal } from '../../../shared/platform/errors.ts'

/**
 * Reads filters such as `type:domain||url/tags:tlp;green`, still percent-encoded. As in MISP, `;` stands for a colon,
 * and `||` or `&&` parts a list.
 */
export function readPathFilters(path: string): Record<string, string | string[]> {
  const filters = new Map<string, string | string[]>()
  for (const segment of path.split('/').filter(Boolean)) {
    const [, name, value] = /^(\w+):(.+)$/s.exec(decode(segment.replaceAll(';', ':'))) ?? []
    if (!name || !value) {
      throw new Refusal(
        'invalid_request',
        'A filter in the path is name:value, with any / in its value written as %2F.',
      )
    }
    if (filters.has(name)) throw new Refusal('invalid_request', 'A filter is in the path twice. Join its values by ||.')
    const list = value.split(/\|\||&&/)
    filters.set(name, list.length > 1 ? list : value)
  }
  return Object.fromEntries(filters)
}

function decode(text: string): string {
  try {
    return decodeURIComponent(text)
  } catch {
    throw new Refusal('invalid_request', 'A filter in the path is not percent-encoded rightly. Write % as %25.')
  }
}
