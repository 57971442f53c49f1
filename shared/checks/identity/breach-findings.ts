import type { Severity } from '../../platform/severity.ts'
import type { Breach } from '../../providers/breach.ts'
import { type Finding, isWithinDays, onDay, rankFindings, readTime } from '../finding.ts'

/** The kinds of data that can be used against their owner directly, as the breach providers name them. */
const HARMS = [
  {
    taken:
      /^(historical )?passwords?\b(?! strength)|auth(entication)? tokens|security questions|^pins$|encrypted keys|mnemonic/i,
    action:
      'Change the password that was used on the breached site, and wherever it was reused. Turn on multi-factor authentication.',
  },
  {
    taken: /^(?!partial).*(credit card|bank account)/i,
    action: 'Have the exposed card replaced or the bank told, and read the statements for charges by others.',
  },
  {
    taken:
      /^(?!partial).*(social security|passport|government.issued|driver.s licen|national id|tax(ation)? (id|record))/i,
    action: 'Freeze or monitor the credit file, since the identity documents can be used to open accounts.',
  },
]
const PHISHING = 'Expect phishing that quotes the leaked details.'
const UNSTATED = 'The source does not say what leaked, so change the password that was used on the breached site.'

function listHarms({ data_classes }: Pick<Breach, 'data_classes'>) {
  return HARMS.filter(({ taken }) => data_classes.some((kind) => taken.test(kind)))
}

/** By what was taken and how long ago. A breach that does not say what was taken may have held passwords. */
export function rateBreach(breach: Pick<Breach, 'breach_date' | 'data_classes'>): Severity {
  const occurredAt = readTime(breach.breach_date)
  const isRecent = occurredAt !== undefined && isWithinDays(occurredAt, 365)
  if (breach.data_classes.length > 0 && listHarms(breach).length === 0) return isRecent ? 'MEDIUM' : 'LOW'
  if (isRecent) return 'HIGH'
  return isWithinDays(occurredAt, 5 * 365) ? 'MEDIUM' : 'LOW'
}

export function listBreachFindings(breaches: Breach[]): Finding[] {
  return rankFindings(breaches.map(toFinding))
}

function toFinding(breach: Breach): Finding {
  const { name, domain, breach_date, is_verified } = breach
  const data_classes = breach.data_classes.toSorted()
  const occurredAt = readTime(breach_date)
  const harms = listHarms(breach)
  const harmful = data_classes.filter((kind) => harms.some(({ taken }) => taken.test(kind)))
  const named = (harmful.length > 0 ? harmful : data_classes).slice(0, 3).join(', ').toLowerCase()
  return {
    key: name.toLowerCase(),
    severity: rateBreach(breach),
    title: `In the breach of ${name}${onDay(occurredAt)}${named && `, which exposed ${named}`}`,
    action: harms.map(({ action }) => action).join(' ') || (data_classes.length > 0 ? PHISHING : UNSTATED),
    evidence: { name, domain, breach_date, data_classes, is_verified },
    occurredAt,
  }
}
