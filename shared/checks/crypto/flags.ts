import * as z from 'zod'
import { type Report, readNumber } from '../../providers/goplus-reports.ts'

export const riskLevelSchema = z.enum(['HIGH', 'MEDIUM', 'LOW', 'UNKNOWN'])
export type RiskLevel = z.infer<typeof riskLevelSchema>

export interface Flags {
  critical: string[]
  warning: string[]
  /** Questions that the source left open. */
  undetermined: string[]
}

export interface FlagRule {
  flag: string
  weight: 'critical' | 'warning'
  /** Null where the report does not say. */
  test(report: Report): boolean | null
}

/** Raised by a positive member of the same name, or as `when` says of `member`. */
export function rule(
  weight: FlagRule['weight'],
  flag: string,
  member = flag,
  when = (value: number) => value > 0,
): FlagRule {
  return {
    flag,
    weight,
    test(report) {
      const value = readNumber(report[member])
      return value === null ? null : when(value)
    },
  }
}

/** A report that leaves most of its questions open clears nothing. */
export function isMostlyOpen(rules: FlagRule[], { undetermined }: Flags): boolean {
  return undetermined.length > rules.length / 2
}

export function applyRules(rules: FlagRule[], report: Report): Flags {
  const flags: Flags = { critical: [], warning: [], undetermined: [] }
  for (const { flag, weight, test } of rules) {
    const isRaised = test(report)
    if (isRaised !== false) flags[isRaised ? weight : 'undetermined'].push(flag)
  }
  return flags
}

/** Adds critical flags from our own lists, which also settle a question of the same name. */
export function addCritical(flags: Flags, listed: string[]): Flags {
  return {
    critical: [...new Set([...listed, ...flags.critical])],
    warning: flags.warning,
    undetermined: flags.undetermined.filter((flag) => !listed.includes(flag)),
  }
}

export function listRaised({ critical, warning }: Flags): string[] {
  return [...critical, ...warning]
}

export function getRiskLevel({ critical, warning }: Flags, degraded: boolean): RiskLevel {
  if (critical.length > 0) return 'HIGH'
  if (warning.length > 0) return 'MEDIUM'
  return degraded ? 'UNKNOWN' : 'LOW'
}
