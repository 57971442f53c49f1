import * as z from 'zod'
import type { Reading } from '../../verdicts/reading.ts'

export interface Finding {
  /** The share of the signal's weight that it earns, from above 0 to 1. */
  strength: number
  /** A sentence. */
  detail: string
}

/** What one source says about the subject. */
export interface Signal {
  reading: Reading<unknown>
  finding: Finding | null
}

export const factorSchema = z.object({ signal: z.string(), weight: z.int(), detail: z.string() })
export type Factor = z.infer<typeof factorSchema>

/** Worst first. An unknown ranks above anything reassuring. */
export const LEVELS = ['CRITICAL', 'HIGH', 'MEDIUM', 'UNKNOWN', 'LOW', 'CLEAN'] as const
export type Level = (typeof LEVELS)[number]

export const levelSchema = z.enum(LEVELS).exclude(['CLEAN'])
export const gradeSchema = z.enum(['A', 'B', 'C', 'D', 'F']).nullable()

export interface Rating {
  /** The sum of the factors. When degraded it is a lower bound, and null if nothing was found. */
  score: number | null
  level: z.infer<typeof levelSchema>
  grade: z.infer<typeof gradeSchema>
  factors: Factor[]
}

export const MAX_SCORE = 100

/** Any finding flags the subject, so LOW and A are kept for a score of 0. */
const bands = [
  { from: 60, level: 'CRITICAL', grade: 'F' },
  { from: 30, level: 'HIGH', grade: 'D' },
  { from: 20, level: 'MEDIUM', grade: 'C' },
  { from: 1, level: 'MEDIUM', grade: 'B' },
] as const

export function toSignal<T>(reading: Reading<T>, judge: (value: T) => Finding | null): Signal {
  return { reading, finding: reading.ok ? judge(reading.value) : null }
}

/** The signals that were found, with their points, the heaviest first. */
export function listFactors<Name extends string>(
  table: Record<Name, number>,
  signals: Record<NoInfer<Name>, Signal>,
): Factor[] {
  const factors = (Object.keys(table) as Name[]).flatMap((signal) => {
    const { finding } = signals[signal]
    return finding
      ? {
          signal,
          weight: Math.max(1, Math.round(table[signal] * Math.min(1, finding.strength))),
          detail: finding.detail,
        }
      : []
  })
  return factors.sort((a, b) => b.weight - a.weight)
}

/** A degraded rating is never reassuring: what is missing could only have raised it. */
export function rate(factors: Factor[], degraded: boolean): Rating {
  const score = sumPoints(factors)
  const band = bands.find(({ from }) => score >= from)
  if (!degraded) return { score, level: band?.level ?? 'LOW', grade: band?.grade ?? 'A', factors }
  const grade = band && band.grade !== 'B' ? band.grade : null
  return { score: factors.length > 0 ? score : null, level: band?.level ?? 'UNKNOWN', grade, factors }
}

export function sumPoints(factors: Factor[]): number {
  return factors.reduce((sum, factor) => sum + factor.weight, 0)
}

export function explain(factors: Factor[]): string[] {
  return factors.map(({ detail, weight }) => `${detail} (+${weight})`)
}

export function getWorstLevel<L extends Level>(levels: L[]): L | null {
  return levels.toSorted(byLevel)[0] ?? null
}

export function byLevel(a: Level, b: Level): number {
  return LEVELS.indexOf(a) - LEVELS.indexOf(b)
}
