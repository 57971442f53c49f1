import type { SubjectKind } from '../checks/finding.ts'
import { domainField, emailField, type Field, phoneField, walletField } from '../identifiers/fields.ts'
import { validate } from '../identifiers/validate.ts'
import type { Subject } from './watch.ts'
import type { WatchableCheck } from './watchable.ts'

export type SentSubject = string | { value: string; ref?: string | null | undefined }

export interface ReadSubjects {
  subjects: Subject[]
  rejected: { index: number; reason: string }[]
  /** Those that repeat an earlier one, whose `ref` stands. */
  duplicates: { index: number; same_as: number }[]
}

/** In the order in which a text is tried. */
const FIELDS: Record<SubjectKind, Field> = {
  email: emailField,
  phone: phoneField,
  wallet: walletField.transform(({ address }) => address),
  domain: domainField,
}

const KIND_NAMES: Record<SubjectKind, string> = {
  email: 'an email address',
  phone: 'a phone number with its country code',
  wallet: 'a wallet address',
  domain: 'a domain',
}

/** Tells each subject's kind among those that the checks take. One that is refused stops nothing. */
export function readSubjects(sent: SentSubject[], checks: WatchableCheck[]): ReadSubjects {
  const read: ReadSubjects = { subjects: [], rejected: [], duplicates: [] }
  const firstAt = new Map<string, number>()
  for (const [index, item] of sent.entries()) {
    const { value: text, ref = null } = typeof item === 'string' ? { value: item } : item
    const subject = readSubject(text, checks)
    if (typeof subject === 'string') {
      read.rejected.push({ index, reason: subject })
      continue
    }
    const earlier = firstAt.get(subject.value)
    if (earlier === undefined) read.subjects.push({ ...subject, ref })
    else read.duplicates.push({ index, same_as: earlier })
    firstAt.set(subject.value, earlier ?? index)
  }
  return read
}

/** The subject, or the reason why it is none. */
function readSubject(text: string, checks: WatchableCheck[]): Omit<Subject, 'ref'> | string {
  const kinds = (Object.keys(FIELDS) as SubjectKind[]).filter((kind) =>
    checks.some(({ watch }) => watch.subject === kind),
  )
  for (const kind of kinds) {
    const parsed = validate(FIELDS[kind], text, 'The subject')
    if (!parsed.ok && kinds.length === 1) return parsed.reason
    if (!parsed.ok) continue
    for (const { name, input, watch } of checks.filter((check) => check.watch.subject === kind)) {
      const request = validate(input, watch.toRequest(parsed.value))
      if (!request.ok) return `${name} refuses it: ${request.reason}`
    }
    return { kind, value: parsed.value }
  }
  return `The subject is not ${kinds.map((kind) => KIND_NAMES[kind]).join(' or ')}, which these checks take.`
}
