import { splitDomain } from '../../identifiers/domain.ts'

/** Tells whether something that was published concerns one domain. */
export interface Owner {
  domain: string
  /** The name that its accounts would have: `acme` for acme.com. Null for a subdomain, whose parent owns that name. */
  handle: string | null
  /** The text holds the domain or a host under it, and not merely as part of another name. */
  isMentionedIn(text: string): boolean
  /** The account of `account/name` or `@account/name` has the handle as its name. */
  isAccountOf(repo: string): boolean
  /** The text has an address at the same name under another suffix. */
  hasNamesakeIn(text: string): boolean
}

export function getOwner(domain: string): Owner {
  const parts = splitDomain(domain, { privateSuffixes: true })
  const handle = parts && !parts.subdomain ? parts.label : null
  const mention = new RegExp(
    `(?:(?<![a-z0-9-])|(?<=%2F|%40))${domain.replaceAll('.', '\\.')}(?![a-z0-9-]|\\.[a-z0-9])`,
    'i',
  )
  const namesake = new RegExp(`(?://|@)(?:[a-z0-9-]{1,63}\\.){0,3}${handle}\\.[a-z]{2}`, 'i')
  return {
    domain,
    handle,
    isMentionedIn: (text) => mention.test(text),
    isAccountOf: (repo) => handle !== null && repo.toLowerCase().replace(/^@/, '').startsWith(`${handle}/`),
    hasNamesakeIn: (text) => handle !== null && namesake.test(text),
  }
}
