import { catalogue } from '../checks/catalogue.ts'
import type { CheckWith } from '../checks/check.ts'
import type { SubjectKind } from '../checks/finding.ts'
import type { Part } from '../monitoring/walks.ts'
import type { Micros } from '../platform/money.ts'

export type WatchableCheck = CheckWith<never> & Required<Pick<CheckWith<never>, 'watch' | 'findings'>>

export const watchableChecks: WatchableCheck[] = catalogue.filter((check): check is WatchableCheck =>
  Boolean(check.watch && check.findings && !check.bindings),
)

export function findChecks(names: string[]): WatchableCheck[] {
  return watchableChecks.filter(({ name }) => names.includes(name))
}

export type SubjectCounts = Partial<Record<SubjectKind, number>>

/** A check is run on the subjects of its own kind. */
export function getCostPerRun(names: string[], counts: SubjectCounts): Micros {
  return findChecks(names).reduce((sum, { price, watch }) => sum + price * (counts[watch.subject] ?? 0), 0)
}

/** Whether a new record of that part can change the check's verdict. Of indicators, only wallets are followed. */
export function dependsOn({ sources, watch }: WatchableCheck, part: Part): boolean {
  if (part === 'indicators') return watch.subject === 'wallet'
  return [...(sources.essential ?? []), ...(sources.restsOn ?? [])].flat().includes(part)
}
