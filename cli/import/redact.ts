// Fields that are worked out from a secret, or from a column's mere presence. The secret itself goes no further.
// The record's schema then reduces its texts, as the service does: see shared/corpus/redact.ts.
import type { RecordKind } from '../../shared/corpus/records.ts'
import { getFingerprint } from '../../shared/engines/secrets/describe.ts'
import { classifyToken } from '../../shared/engines/secrets/scan.ts'
import { InvalidValue } from '../../shared/identifiers/invalid.ts'
import { sha256Hex } from '../../shared/platform/vault.ts'
import { toDigits } from './cells.ts'
import { getSecretKeys } from './columns.ts'
import type { Cells } from './row.ts'

export interface RowReader {
  /** The first of these columns that has a value. `use` says what becomes of it, for the report. */
  read(keys: string[], use?: string): unknown
  has(keys: string[]): boolean
}

const PASSWORD = getSecretKeys('password')
const COOKIE = [...getSecretKeys('cookie'), 'value']
const TOKEN = [...getSecretKeys('token'), 'value']
const PAN = [...getSecretKeys('pan'), 'number']

export const completers: Partial<Record<RecordKind, (record: Cells, row: RowReader) => void>> = {
  session(record, row) {
    if (row.has(COOKIE)) {
      // A bare base64 value also holds `=`, but only at its end.
      const pair = /^([\w.-]{1,64})=[^=]/.exec(String(row.read(['cookie', 'cookies']) ?? ''))
      record.cookie_name ??= (row.has(['value']) ? row.read(['name'], 'cookie_name') : undefined) ?? pair?.[1]
    }
    if (/^(password|login|credentials|token)$/i.test(String(record.session_type))) record.session_type = 'credential'
    if (/^(cookies|session)$/i.test(String(record.session_type))) record.session_type = 'cookie'
    if (record.session_type !== undefined) return
    if (record.cookie_name ?? row.read(COOKIE)) record.session_type = 'cookie'
    else if (row.has(PASSWORD) || row.read(TOKEN)) record.session_type = 'credential'
  },

  machine_credential(record, row) {
    const token = row.read(TOKEN, 'its type, fingerprint and public prefix')
    if (typeof token !== 'string') return
    const match = classifyToken(token, String(row.read(['name', 'keyname', 'variable']) ?? record.type ?? ''))
    record.type = match?.type ?? record.type ?? 'unknown'
    record.fingerprint = match?.fingerprint ?? getFingerprint(token)
    record.preview = match?.preview || undefined
  },

  card(record, row) {
    const given = row.read(PAN, 'its hash, BIN and last four digits')
    if (given === undefined) return
    const pan = readCardNumber(String(given))
    if (!pan && record.pan_hash) return
    if (!pan) throw new InvalidValue('The card number is masked, or fails its check digit')
    record.pan_hash = sha256Hex(pan)
    // Eight digits and the last four would leave too little of the number unknown.
    if (!(typeof record.bin === 'string' && record.bin.length <= 8 && pan.startsWith(record.bin)))
      record.bin = pan.slice(0, 6)
    record.last4 = pan.slice(-4)
  },
}

/** The Luhn check (ISO/IEC 7812-1) also catches most numbers whose last digit a spreadsheet has zeroed. */
function readCardNumber(text: string): string | null {
  let pan: string
  try {
    pan = toDigits(text)
  } catch (error) {
    throw new InvalidValue(`The card number ${(error as Error).message}`)
  }
  const weigh = (digit: string, at: number) => (at % 2 ? ((2 * +digit) % 10) + Math.floor(+digit / 5) : +digit)
  const sum = [...pan].reverse().reduce((total, digit, at) => total + weigh(digit, at), 0)
  return /^\d{12,19}$/.test(pan) && sum % 10 === 0 ? pan : null
}
