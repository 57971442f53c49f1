import * as z from 'zod'
import { type Dependency, orderDependencies, parsePackageName, readManifest } from '../../engines/lockfiles/manifest.ts'
import { readWith } from '../../identifiers/fields.ts'
import { usd } from '../../platform/money.ts'
import { bySeverity } from '../../platform/severity.ts'
import { SECOND } from '../../platform/time.ts'
import { assess } from '../../verdicts/coverage.ts'
import { defineCheck } from '../check.ts'
import { findingSchema, toFinding, toUnresolved, type Unresolved, unresolvedSchema } from './dependencies/report.ts'
import { getReadings, screenPackages } from './dependencies/screen.ts'

const MOST_PACKAGES = 5000

const input = z
  .object({
    packages: z
      .array(z.string().transform(readWith(parsePackageName)))
      .max(MOST_PACKAGES)
      .nullish(),
    manifest: z
      .union([z.string(), z.record(z.string(), z.unknown())])
      .describe('A package.json or package-lock.json, as an object or as text.')
      .transform(readWith(readManifest))
      .nullish(),
  })
  .transform(({ packages, manifest }) => {
    const listed = (packages ?? []).map((name): Dependency => ({ name, origin: 'registry', direct: true }))
    return { dependencies: orderDependencies([...listed, ...(manifest ?? [])]) }
  })
  .refine(({ dependencies }) => dependencies.length > 0, 'needs packages, or a manifest that lists dependencies')
  .refine(({ dependencies }) => dependencies.length <= MOST_PACKAGES, {
    path: ['manifest'],
    error: `may hold at most ${MOST_PACKAGES} packages`,
  })

export const dependencyRisk = defineCheck({
  name: 'dependency-risk',
  family: 'secrets',
  summary: 'Screens the maintainers of npm dependencies against infostealer logs.',
  description:
    'Findings are per package and never identify a maintainer. Direct dependencies come first. What 75 seconds do ' +
    'not reach is unresolved and sets `truncated`; a repeated call gets further. An address that is stale at the ' +
    'registry screens clean.',
  price: usd(0.5),
  longestList: 5000,
  input,
  output: z.object({
    packages_checked: z.int(),
    packages_resolved: z.int().describe('Those whose maintainers were all screened.'),
    maintainer_accounts_screened: z.int(),
    dependencies_at_risk: z.int().nullable(),
    truncated: z.boolean(),
    recommended_action: z.string(),
    findings: z.array(findingSchema),
    unresolved_packages: z.array(unresolvedSchema),
  }),
  example: { packages: ['example-logger', '@example/sdk', 'example-tidy'] },
  sources: { essential: ['npm'], restsOn: ['hudsonrock'] },
  deadlineMs: 73 * SECOND,
  bodyLimit: { bytes: 16 * 2 ** 20 },
  async run({ dependencies }, context) {
    const names = dependencies.filter(({ origin }) => origin === 'registry').map(({ name }) => name)
    const screenings = await screenPackages(names, context)
    const findings = screenings.flatMap((screening) => toFinding(screening) ?? []).sort(bySeverity)
    const unresolved: Unresolved[] = [
      ...screenings.flatMap((screening) => toUnresolved(screening) ?? []),
      ...dependencies.flatMap(({ name, origin }) => (origin === 'registry' ? [] : { package: name, reason: origin })),
    ]
    const resolved = dependencies.length - unresolved.length
    const accounts = screenings.flatMap(({ maintainers }) => maintainers.filter(({ infections }) => infections.ok))

    const coverage = assess({ restsOn: screenings.flatMap(getReadings), flagged: findings.length > 0 })
    // A list of which nothing could be screened has not been shown to be clean.
    const degraded = coverage.degraded || resolved === 0
    const truncated = unresolved.some(({ reason }) => reason === 'not_reached' || reason === 'rate_limited')
    return {
      ...coverage,
      degraded,
      data: {
        packages_checked: dependencies.length,
        packages_resolved: resolved,
        maintainer_accounts_screened: new Set(accounts.map(({ account }) => account)).size,
        dependencies_at_risk: degraded && !coverage.flagged ? null : findings.length,
        truncated,
        recommended_action:
          recommend(coverage.flagged, degraded) + (truncated ? ' Send the same request again to screen more.' : ''),
        findings,
        unresolved_packages: unresolved,
      },
    }
  },
})

function recommend(flagged: boolean, degraded: boolean): string {
  if (flagged)
    return 'Pin the listed packages, review what they released since the infection, and turn off install scripts.'
  if (degraded) return 'No verdict: nothing was found, but not every package was screened. See unresolved_packages.'
  return 'No maintainer of the resolved packages was found in infostealer logs.'
}
