import * as z from 'zod'

/** Most severe first. */
export const SEVERITIES = ['CRITICAL', 'HIGH', 'MEDIUM', 'LOW'] as const
export type Severity = (typeof SEVERITIES)[number]

export const severitySchema: z.ZodType<Severity, Severity> = z.enum(SEVERITIES)

/** A comparator that puts the most severe first. */
export function bySeverity(a: { severity: Severity }, b: { severity: Severity }): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity)
}

export function getHighestSeverity(items: { severity: Severity }[]): Severity | null {
  return SEVERITIES.find((severity) => items.some((item) => item.severity === severity)) ?? null
}
