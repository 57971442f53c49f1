import type { Finding } from '../../shared/checks/finding.ts'
import { isObject } from '../../shared/platform/is-object.ts'
import type { Result } from './run-job.ts'

type Data = Record<string, unknown>

const MOST_NAMED = 3

/** Adds to a flagged result why it is so. */
export async function explain(name: string, result: Result): Promise<Result> {
  if (result.outcome !== 'flagged' || !result.data) return result
  // The catalogue is slow to load, and a clean answer does not need it.
  const { catalogue } = await import('../../shared/checks/catalogue.ts')
  const findings = catalogue.find((check) => check.name === name)?.findings?.(result.data as never)
  const reason = findings?.length ? summarise(findings) : describeAnswer({ ...result.data, ...result.scan })
  return { ...result, reason, ...(findings && { findings }) }
}

function summarise([worst, ...others]: Finding[]): string {
  return `${worst?.severity}: ${worst?.title}${others.length > 0 ? ` (and ${others.length} more)` : ''}`
}

const LEVEL = /^(risk_level|highest_severity|highest_risk|probability_tier|aggregate_risk|level|verdict)$/
const GROUNDS =
  /^(\w*(reasons|flags|factors|signals|findings|matches)|results|indicators|sessions|correlated_\w+|\w*threat_types)$/
const NOT_GROUNDS = /^(undetermined|unchecked|possible)_/
/** The members that name an item of a list, and those that say what is wrong with it. The first that it has counts. */
const NAMING = ['ioc_value', 'indicator', 'cve_id', 'package', 'name', 'address', 'domain']
const TELLING = ['malware', 'risk_flags', 'detail', 'description', 'risk_level', 'domain_risk', 'risk']
const ADVICE = /^(recommendation|recommended_action|action_required)$/

/** For a check that does not say what its findings are: its level, and its grounds or else its counts or its advice. */
function describeAnswer(data: Data): string {
  const pick = (names: RegExp) => Object.entries(data).filter(([name]) => names.test(name) && !NOT_GROUNDS.test(name))
  const level = pick(LEVEL).find(([, value]) => typeof value === 'string')?.[1]
  const grounds = [...new Set(pick(GROUNDS).flatMap(([, list]) => (Array.isArray(list) ? list.flatMap(nameItem) : [])))]
  const more = grounds.length > MOST_NAMED ? ` (and ${grounds.length - MOST_NAMED} more)` : ''
  const facts = pick(/_count$|^malicious|_exposed$|^(malware|threat_actor|listed_as|\w*family)$/)
    .filter(([, value]) => value && typeof value !== 'object')
    .map(([name, value]) => name.replaceAll('_', ' ') + (value === true ? '' : ` ${value}`))
  const why = grounds.slice(0, MOST_NAMED).join('; ') + more || facts.join(', ') || pick(ADVICE)[0]?.[1] || 'found'
  return [level, why].filter(Boolean).join(': ')
}

/** Nothing for an item of a batch in which nothing was found. */
function nameItem(item: unknown): string[] {
  if (!isObject(item)) return [String(item).replace(/\.? \(\+\d+\)$|\.$/, '')]
  const [name, why = ''] = [NAMING, TELLING].map((members) =>
    members.map((member) => [item[member] ?? []].flat().join(', ')).find(Boolean),
  )
  const isCalm = ('matched' in item && !item.matched) || /^(LOW|CLEAN|UNKNOWN)$/.test(why)
  return isCalm || !(name || why) ? [] : nameItem([name, why].filter(Boolean).join(': '))
}
