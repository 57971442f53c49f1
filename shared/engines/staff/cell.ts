// What one cell of a staff list, or one line of a plain list, names.
import { parseDomain } from '../../identifiers/domain.ts'
import { parseEmail } from '../../identifiers/email.ts'
import { attempt, InvalidValue } from '../../identifiers/invalid.ts'
import { parsePhone } from '../../identifiers/phone.ts'
import { parseWallet } from '../../identifiers/wallet.ts'

export type Kind = 'email' | 'phone' | 'domain' | 'wallet'

const PARSERS: Record<Kind, (text: string) => string> = {
  email: (text) => parseEmail(fromGuestName(text.replace(/^smtp:/i, ''))),
  phone: parsePhone,
  domain: parseDomain,
  wallet: (text) => parseWallet(text).address,
}

/** Longer than any list of one person's addresses, or a row of recipients copied from a mail program. */
const LONGEST_CELL = 100_000

/** Entra calls the guest pat@example.com `pat_example.com#EXT#@tenant.onmicrosoft.com`. */
function fromGuestName(text: string): string {
  const end = text.search(/#ext#@/i)
  if (end < 0) return text
  const at = text.lastIndexOf('_', end)
  if (at < 0) throw new InvalidValue("is a guest's name in Entra that does not hold their address")
  return `${text.slice(0, at)}@${text.slice(at + 1, end)}`
}

/** Without what spreadsheets and word processors put around a value. */
export function unwrapCell(text: string): string {
  return text
    .replace(/\p{Cf}/gu, '')
    .trim()
    .replace(/^=?"([^"]*)"$|^['‘“](.*?)['’”]?$/s, '$1$2')
}

export function isBlank(cell: string): boolean {
  return /^([-–—?]*|#?n\/a|null|none|nan)$/i.test(unwrapCell(cell))
}

/**
 * Each subject in normal form. It throws `InvalidValue` unless all of the cell is understood: `pat smith@example.com`
 * is a mistake and not Smith, and what follows an address may be a password.
 */
export function readCell(cell: string, kind: Kind): string[] {
  if (cell.length > LONGEST_CELL) throw new InvalidValue('is too long')
  const parse = (text: string) => PARSERS[kind](unwrapCell(text))
  const text = unwrapCell(cell)
  // The name before <an address> may hold commas, and a note in brackets may follow an address.
  const bare = kind === 'email' ? dropNames(text).replace(/ \([^()@]{0,80}\)(?![\w.])/g, '') : text
  const pieces = bare.split(/[,;|\t\n]| (?:\/|&|and|or) /).filter((piece) => piece.trim())
  const subjects = pieces.flatMap((piece) => {
    const words = piece.trim().split(/\s+/)
    return words.length > 1 && words.every((word) => attempt(parse, word)) ? words.map(parse) : parse(piece)
  })
  return subjects.length > 0 ? [...new Set(subjects)] : [parse('')]
}

function dropNames(text: string): string {
  if (!text.includes('<')) return text
  return text
    .split(/(?<=>)/)
    .map((part) => {
      const start = part.lastIndexOf('<')
      if (start < 0 || !part.endsWith('>')) return part
      const addresses = part
        .slice(0, start)
        .split(/[,;\n]/)
        .slice(0, -1)
        .filter((piece) => piece.includes('@'))
      return `;${[...addresses, part.slice(start + 1, -1)].join(';')};`
    })
    .join('')
}

export function holdsSubject(cell: string, kinds: Kind[]): boolean {
  return /[.\d]/.test(cell) && kinds.some((kind) => attempt((text) => readCell(text, kind), cell))
}
