import { describeNeed, getPart, type Holding } from '../corpus/holdings.ts'
import type { Settings } from '../platform/settings.ts'
import { corpusParts, getProviderNeed, isCorpusPart } from '../verdicts/sources.ts'
import type { Check, Requirement } from './check.ts'

export interface Availability {
  /** The deployment can answer, though perhaps only with a degraded verdict. */
  available: boolean
  /** What is missing for a complete verdict. */
  needs: string[]
}

export function getAvailability(check: Check, settings: Settings, held: Set<Holding>): Availability {
  const getNeed = (requirement: Requirement) => {
    const needs = [requirement].flat().map((source) => {
      if (!isCorpusPart(source)) return getProviderNeed(source, settings)
      const kinds = check.searches?.filter((kind) => getPart(kind) === source) ?? []
      if (kinds.length > 0) return kinds.some((kind) => held.has(kind)) ? null : describeNeed(kinds)
      return held.has(source) ? null : corpusParts[source].needs
    })
    return needs.includes(null) ? null : needs.join(', or ')
  }
  const essential = (check.sources.essential ?? []).map(getNeed)
  const restsOn = (check.sources.restsOn ?? []).map(getNeed)
  const available =
    essential.length > 0 ? essential.every((need) => need === null) : restsOn.length === 0 || restsOn.includes(null)
  return { available, needs: [...essential, ...restsOn].filter((need) => need !== null) }
}
