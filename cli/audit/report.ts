// What a helpdesk gets: each person of the list, with what was found and what to do.
import type { Finding, Outcome, WatchResult } from '../../client/index.ts'
import { joinActions } from '../../shared/checks/finding.ts'
import type { Person, StaffList } from '../../shared/engines/staff/staff-list.ts'
import { SEVERITIES } from '../../shared/platform/severity.ts'

/** Worst first. */
export const STANDINGS = [...SEVERITIES, 'NO VERDICT', 'DISMISSED', 'CLEAN'] as const
type Standing = (typeof STANDINGS)[number]

export interface Assessed {
  person: Person
  standing: Standing
  /** Some check of theirs has no verdict, whatever the others found. */
  hasGap: boolean
  found: string
  action: string
}

export interface Evidence {
  results: WatchResult[]
  /** The worst first. */
  findings: Finding[]
  /** By subject, why the service refused it. */
  refused: Map<string, string>
}

/** A spreadsheet's cell holds 32,767 characters, and a reader fewer. */
const MOST_TITLES = 20

/** Worst first. Those whose worst findings are of one severity come in the order of these, which is newest first. */
export function assessPeople(people: Person[], { results, findings, refused }: Evidence): Assessed[] {
  const resultsOf = Map.groupBy(results, ({ subject }) => subject)
  const ranked = findings.map((finding, rank) => ({ ...finding, rank })).filter(({ status }) => status !== 'dismissed')
  const findingsOf = Map.groupBy(ranked, ({ subject }) => subject)
  const assess = (person: Person) => {
    const { subjects, faults, line } = person
    const name = (subject: string) => (subjects.length > 1 ? `For ${subject}: ` : '')
    const own = subjects.flatMap((subject) => findingsOf.get(subject) ?? []).sort((a, b) => a.rank - b.rank)
    const answers = subjects.flatMap((subject) => resultsOf.get(subject) ?? [])
    const unread = [
      ...faults,
      ...subjects.filter((one) => !resultsOf.has(one)).map((one) => refused.get(one) ?? `${one} was not sent.`),
    ].map((fault) => `Not checked (line ${line}): ${fault}`)
    const unanswered = answers
      .filter(({ outcome }) => outcome === 'unknown')
      .map(({ subject, check, detail }) =>
        `${name(subject)}No verdict from ${check}. ${detail?.replace(/^No verdict[.:] ?/, '') ?? ''}`.trim(),
      )
    const hasGap = unread.length + unanswered.length > 0
    const wasFlagged = answers.some(({ outcome }) => outcome === 'flagged')
    const standing: Standing = own[0]?.severity ?? (hasGap ? 'NO VERDICT' : wasFlagged ? 'DISMISSED' : 'CLEAN')
    const titles = [...new Set(own.map(({ subject, title }) => `${name(subject)}${title}.`))]
    const more = titles.length > MOST_TITLES ? [`And ${titles.length - MOST_TITLES} more.`] : []
    const actions = [
      joinActions(own),
      hasGap && own.length === 0 && 'Do not take this person for clean.',
      unread.length > 0 && 'Correct the row, and run the audit again.',
      unanswered.length > 0 && 'Have the missing checks run again.',
    ]
    const found = [...titles.slice(0, MOST_TITLES), ...more, ...unread, ...unanswered].join(' ')
    return { person, standing, hasGap, found, action: actions.filter(Boolean).join(' '), rank: own[0]?.rank ?? 0 }
  }
  return people
    .map(assess)
    .sort((a, b) => STANDINGS.indexOf(a.standing) - STANDINGS.indexOf(b.standing) || a.rank - b.rank)
}

export function getAuditOutcome(people: Assessed[]): Outcome {
  if (people.some(({ standing }) => SEVERITIES.some((severity) => severity === standing))) return 'flagged'
  return people.some(({ hasGap }) => hasGap) ? 'unknown' : 'clean'
}

export function toRows({ columns }: StaffList, people: Assessed[]): string[][] {
  return [
    [...columns, 'Worst severity', 'What was found', 'What to do'],
    ...people.map(({ person, standing, found, action }) => [...person.cells, standing, found, action]),
  ]
}
