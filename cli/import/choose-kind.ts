import { basename } from 'node:path'
import type { RecordKind } from '../../shared/corpus/records.ts'
import { parseEmail } from '../../shared/identifiers/email.ts'
import { attempt } from '../../shared/identifiers/invalid.ts'
import { Unreadable } from '../read-text.ts'
import { cleanCell } from './cells.ts'
import { detectKind, isKnownColumn, toKey } from './columns.ts'
import { isRemarkColumn } from './indicators/table.ts'
import { toWords } from './labels.ts'
import type { Cells } from './row.ts'

const NAMED_HARMLESS =
  /\b((white|allow|safe) ?lists?|allowed|legitimate|benign|false positives|known good|references|refs)\b/
const PASSWORD =
  /^(has[lł]o|heslo|jelsz[oó]|l[oö]senord|parola|salasana|[sş]ifre|wachtwoord|clave|密码|パスワード|비밀번호)$/
const NAMED_OTHERWISE = /\b((black|block|deny) ?lists?|deny|blocked)\b/
/** The name of a report tells a story, in which these words have another sense. */
const LONGEST_LIST_NAME = 6

/** The kind that a file shows. It throws where taking the file for indicators could accuse the innocent. */
export function chooseKind(path: string, sample: Cells[], namedFields: string[]): RecordKind {
  const columns = [...new Set(sample.flatMap(Object.keys))]
  const kind = detectKind([...columns, ...namedFields])
  if (!kind || (kind === 'indicator' && !namedFields.includes('value') && mayHoldLogins(sample, columns)))
    throw new Unreadable('has columns that could be indicators, or name victims. Say which with --kind')
  const name = toWords(basename(path))
  const isListName = name.split(' ').length <= LONGEST_LIST_NAME && !/\.json(\.gz)?$/i.test(path)
  if (kind === 'indicator' && isListName && NAMED_HARMLESS.test(name) && !NAMED_OTHERWISE.test(name))
    throw new Unreadable('is named like a list of what is harmless. If it does hold indicators, give --kind indicator')
  return kind
}

/** A column of email addresses beside one of an unknown name, which may be "password" in any language. */
function mayHoldLogins(sample: Cells[], columns: string[]): boolean {
  if (columns.some((name) => /^(ioc|indicator|observable|type$|toids$)/.test(toKey(name)))) return false
  if (columns.some((name) => PASSWORD.test(toKey(name)))) return true
  const holdsEmails = (name: string) => {
    const cells = sample.map((row) => cleanCell(row[name])).filter((cell) => typeof cell === 'string')
    return cells.filter((cell) => !cell.includes('/') && attempt(parseEmail, cell)).length > cells.length / 2
  }
  const emails = columns.filter(holdsEmails)
  const isUnknown = (name: string) => !emails.includes(name) && !isKnownColumn(name) && !isRemarkColumn(name)
  return emails.length > 0 && columns.some(isUnknown)
}
