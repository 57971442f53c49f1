import type { VNode } from 'preact'
import { dimensionSignals, weights } from '../../../shared/checks/organisation/weights.ts'
import { toLabel } from '../format.ts'
import { Badge } from '../ui/layout.tsx'
import { Value } from './value.tsx'

const SCORES = ['risk_score', 'domain_score', 'target_risk_score', 'dark_web_score']
const LEVELS = ['risk_level', 'domain_risk', 'probability_tier']
const GRADES = ['grade', 'domain_grade']

export interface ScoreProps {
  /** The members of the answer that it shows. */
  fields: string[]
  points: number | null
  level: unknown
  grade: unknown
  /** What is missing could only have raised it. */
  isLowerBound: boolean
  dimensions?: Record<string, number | null>
}

export function findScore(record: Record<string, unknown>): ScoreProps | null {
  const read = (names: string[]) => names.map((name) => record[name]).find((value) => value !== undefined)
  if (read(SCORES) === undefined) return null
  return {
    fields: [...SCORES, ...LEVELS, ...GRADES, 'max_score', 'dimension_scores'],
    points: read(SCORES) as number | null,
    level: read(LEVELS),
    grade: read(GRADES),
    isLowerBound: record.degraded === true,
    dimensions: record.dimension_scores as ScoreProps['dimensions'],
  }
}

export function Score({ points, level, grade, isLowerBound, dimensions }: ScoreProps): VNode {
  const renderDimension = ([name, signals]: [string, (keyof typeof weights.organisation)[]]) => {
    const most = signals.reduce((sum, signal) => sum + weights.organisation[signal], 0)
    const scored = dimensions?.[name] ?? null
    return (
      <div key={name}>
        <dt>{toLabel(name)}</dt>
        <dd class={scored === null ? 'bar undetermined' : 'bar'} aria-hidden="true">
          <span style={{ width: `${(100 * (scored ?? 0)) / most}%` }} />
        </dd>
        <dd>{scored === null ? <Badge tone="unsure">Unknown</Badge> : `${scored} of ${most}`}</dd>
      </div>
    )
  }
  return (
    <div class="score">
      <div>
        <p class="muted">{isLowerBound && points !== null ? 'Risk score, at least' : 'Risk score'}</p>
        <p>
          <b>{points ?? '?'}</b> <span class="muted">of 100</span>
        </p>
        <p>
          <Value name="level" value={level} /> {typeof grade === 'string' && <Badge>Grade {grade}</Badge>}
        </p>
      </div>
      {dimensions && <dl class="dimensions">{Object.entries(dimensionSignals).map(renderDimension)}</dl>}
    </div>
  )
}
