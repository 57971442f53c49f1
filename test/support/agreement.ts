const LEVEL = /^(risk_level|highest_risk|probability_tier|aggregate_risk|max_indicator_risk|level|verdict|grade)$/
const ADVICE = /^(recommendation|recommended_action|action_required)$/
const CALM = /^(low|clean|no_findings|none|safe|a)$/i
const UNDECIDED = /^unknown$/i
const REASSURING = /^(No (?!verdict)|Nothing |It is on no )/

/** Where an answer's levels or advice say something else than its `outcome`. */
export function findDisagreements(data: Record<string, any>): string[] {
  return Object.entries(data)
    .filter(([name, value]) => {
      if (typeof value !== 'string') return false
      const isCalm = LEVEL.test(name) ? CALM.test(value) : REASSURING.test(value)
      const isUndecided = LEVEL.test(name) ? UNDECIDED.test(value) : value.startsWith('No verdict')
      if (!LEVEL.test(name) && !ADVICE.test(name)) return false
      if (data.outcome === 'flagged') return isCalm || isUndecided
      if (data.outcome === 'clean') return LEVEL.test(name) ? !isCalm : isUndecided
      return LEVEL.test(name) ? !isUndecided : data.degraded && isCalm
    })
    .map(([name, value]) => `${data.outcome}, but ${name} is ${value}`)
}
