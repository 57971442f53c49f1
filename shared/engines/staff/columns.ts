// Which columns of a staff list name the people in it.
import { InvalidValue } from '../../identifiers/invalid.ts'
import { holdsSubject, isBlank, type Kind, unwrapCell } from './cell.ts'

/** Of several columns, the first that has a value in a row is read. */
export interface Source {
  kind: Kind
  columns: number[]
}

/** The table has no column of a kind, or several of which a person must choose. */
export class ColumnFault extends InvalidValue {
  readonly columns: string[]
  /** The places of those that hold the kind, from 0. */
  readonly candidates: number[]

  constructor(message: string, columns: string[], candidates: number[]) {
    super(message)
    this.columns = columns
    this.candidates = candidates
  }
}

const NAMES: Record<Kind, RegExp> = {
  email:
    /\b(e ?mails?|mail|e ?mailadres(se)?|emailaddress|courriel|correo|user ?principal ?name|upn|user ?name|login)\b/,
  phone: /\b(phones?|telephone|tel|telefon|mobile|cell|handy|msisdn)\b/,
  domain: /\b(domains?|websites?|site|url|host ?name)\b/,
  wallet: /\b(wallets?|address)\b/,
}
const PLAIN_EMAIL = /^(primary )?e ?mail( ?address)?( required)?$/
const PRINCIPAL = /user ?principal ?name|^upn$/
const SOMEONE_ELSES =
  /\b(manager|supervisor|reports to|emergency|recovery|assistant|approver|sponsor|spouse|(created|modified) by)/
const SECRET =
  /\b(pass ?(word|wort|phrase)|passwd|pwd|kennwort|mot de passe|contraseña|senha|secret|token|pin)\b|пароль/
const ABOUT_A_SECRET = /\b(change|last|polic|function|expir|never|age|date|reset)/
const LONGEST_NAME = 80
const SAMPLED_CELLS = 200

/** `WorkEmail`, `work_email` and `Work email` are one name. What is in brackets counts, unlike in the importer. */
function toWords(name: string): string {
  return unwrapCell(name.slice(0, LONGEST_NAME))
    .replace(/(?<=\p{Ll})(?=\p{Lu})/gu, ' ')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()
}

export function isSameName(a: string, b: string): boolean {
  return toWords(a).replaceAll(' ', '') === toWords(b).replaceAll(' ', '')
}

export function isNameOf(kind: Kind, cell: string): boolean {
  return cell.length <= LONGEST_NAME && !/@|\.(com|net|org|example)\b/i.test(cell) && NAMES[kind].test(toWords(cell))
}

export function isSecretName(name: string): boolean {
  return SECRET.test(toWords(name)) && !ABOUT_A_SECRET.test(toWords(name))
}

/** A source for each column that was asked for, and one for each other kind that the table has. It never guesses. */
export function chooseSources(names: string[], rows: string[][], kinds: Kind[], asked: string[]): Source[] {
  const samples = names.map((_, at) =>
    rows
      .map((cells) => cells[at] ?? '')
      .filter((cell) => !isBlank(cell))
      .slice(0, SAMPLED_CELLS),
  )
  const holds = (kind: Kind, at: number) => {
    const [name = '', sample = []] = [names[at], samples[at]]
    const count = isSecretName(name) ? 0 : sample.filter((cell) => holdsSubject(cell, [kind])).length
    return count > (isNameOf(kind, name) ? 0 : sample.length / 2)
  }
  const given = asked.map((name): Source => {
    const at = findColumn(names, name)
    const kind = kinds.find((one) => holds(one, at))
    if (!kind) throw new InvalidValue(`has no ${kinds.join(' or ')} in its column ${names[at]}`)
    return { kind, columns: [at] }
  })
  const found = kinds
    .filter((kind) => !given.some((source) => source.kind === kind))
    .flatMap((kind) => {
      const candidates = [...names.keys()].filter((at) => holds(kind, at))
      return candidates.length > 0 ? { kind, columns: choose(kind, names, candidates) } : []
    })
  const missing = kinds.find((kind) => ![...given, ...found].some((source) => source.kind === kind))
  if (missing) {
    const advice = missing === 'phone' ? ' A number needs its + and country code.' : ''
    throw new ColumnFault(
      `has no ${missing} in the columns ${names.join(', ')}.${advice} Name one of them with --column`,
      names,
      [],
    )
  }
  return [...given, ...found]
}

/** By its whole name, by its number, or by words that only its name has. */
function findColumn(names: string[], wanted: string): number {
  const ways = [
    (name: string) => isSameName(name, wanted),
    (_: string, at: number) => wanted === String(at + 1),
    (name: string) => ` ${toWords(name)} `.includes(` ${toWords(wanted)} `),
  ]
  for (const fits of ways) {
    const [first, ...others] = [...names.keys()].filter((at) => fits(names[at] ?? '', at))
    if (first === undefined) continue
    if (others.length === 0) return first
    const numbers = [first, ...others].map((at) => `${at + 1} (${names[at]})`).join(', ')
    throw new InvalidValue(`has several columns called ${wanted}. Give --column one's number: ${numbers}`)
  }
  throw new InvalidValue(`has no column ${wanted}. It has: ${names.join(', ')}`)
}

function choose(kind: Kind, names: string[], candidates: number[]): number[] {
  const named = (pattern: RegExp) => candidates.filter((at) => pattern.test(toWords(names[at] ?? '')))
  const own = candidates.filter((at) => !named(SOMEONE_ELSES).includes(at))
  if (kind === 'email') {
    // Google Workspace. Its other addresses are for recovery, or are the manager's.
    const required = named(/^email address required$/)
    if (required.length === 1) return required
    // Entra. An account without a mailbox has only its sign-in name.
    if (named(PRINCIPAL).length === 1) return [...named(/^(e ?)?mail( ?address)?$/).slice(0, 1), ...named(PRINCIPAL)]
    if (own.length === 1 && named(PLAIN_EMAIL).some((at) => own.includes(at))) return own
  }
  const mobile = kind === 'phone' ? named(/\b(mobile|cell)\b/).filter((at) => own.includes(at)) : []
  if (mobile.length === 1) return mobile
  if (own.length === 1 && candidates.length === 1) return own
  const listed = candidates.map((at) => `"${names[at]}"`).join(', ')
  throw new ColumnFault(
    `does not tell which ${kind} is each person's own. Give --column one or more of: ${listed}`,
    names,
    candidates,
  )
}
