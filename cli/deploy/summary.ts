import { getAvailability } from '../../shared/checks/availability.ts'
import { catalogue } from '../../shared/checks/catalogue.ts'
import type { Settings } from '../../shared/platform/settings.ts'
import { type CorpusPart, getTermsWarning, type Provider, providers } from '../../shared/verdicts/sources.ts'
import { describeChecks } from '../describe-checks.ts'

/** Worked out here as the service works it out, since a new address can take minutes to answer. */
export function describeAvailability(settings: Settings, loaded: CorpusPart[]): string[] {
  const parts = new Set(loaded)
  const checks = catalogue.map((check) => ({ name: check.name, ...getAvailability(check, settings, parts) }))
  const warnings = (Object.keys(providers) as Provider[]).flatMap((name) => getTermsWarning(name, settings) ?? [])
  return [...describeChecks(checks), ...warnings.map((warning) => `Warning: ${warning}`)]
}
