import { parseHostname } from './domain.ts'
import { attempt, InvalidValue } from './invalid.ts'
import { refang } from './refang.ts'

const ATOM = /^[\p{L}\p{M}\p{N}!#$%&'*+/=?^_`{|}~.-]{1,64}$/u

/** One address, lower-cased, with its domain in ASCII. Dots and a plus-tag stay: they name the mailbox. */
export function parseEmail(text: string): string {
  const address = unwrap(refang(text)).toLowerCase()
  const [local = '', host, ...more] = address.split('@')
  if (host === undefined) throw new InvalidValue('must contain @, as in pat@example.com')
  if (more.length > 0) throw new InvalidValue('must be one address, with one @')
  if (!ATOM.test(local)) throw new InvalidValue('has no valid name before the @')
  const domain = attempt(parseHostname, host)
  if (!domain) throw new InvalidValue('has no valid domain after the @')
  return `${local}@${domain}`
}

export function getEmailDomain(email: string): string {
  return email.slice(email.lastIndexOf('@') + 1)
}

/** Takes the address out of `Name <address>` and of a mailto: link (RFC 6068). */
function unwrap(text: string): string {
  const address = /^[^<>]*<([^<>]*)>$/.exec(text)?.[1]?.trim() ?? text
  const link = /^mailto:([^?]*)/i.exec(address)?.[1]
  try {
    return link === undefined ? address : decodeURIComponent(link).trim()
  } catch {
    throw new InvalidValue('is a mailto: link with broken percent-encoding')
  }
}
