import * as z from 'zod'
import { findEpssScores } from '../../shared/corpus/epss.ts'
import { findKevByCves, findKevByKeyword, kevEntrySchema } from '../../shared/corpus/kev.ts'
import { nameField } from '../../shared/corpus/names.ts'
import { defineOperation } from '../../shared/http/operation.ts'
import type { Route } from '../../shared/http/route.ts'
import { cveField } from '../../shared/identifiers/fields.ts'
import { toIso } from '../../shared/platform/time.ts'
import { consultedSchema, getCoverage, requireAnswer } from '../../shared/verdicts/coverage.ts'
import { valueOrNull } from '../../shared/verdicts/reading.ts'
import type { Bound } from './bindings.ts'

const MAX_RESULTS = 50

const lookupRoute: Route<Bound> = defineOperation({
  path: '/v1/intel/cve',
  access: 'key',
  action: 'read',
  tag: 'intel',
  summary: 'Looks up known exploited vulnerabilities by CVE identifier or by keyword, free of charge.',
  description:
    `Gives the ${MAX_RESULTS} newest entries of CISA KEV, with their EPSS scores; \`truncated\` says that more match. ` +
    'Each word of `keyword` must start a word of the entry. `cve_id` wins when both are sent.',
  input: z
    .object({ cve_id: cveField.nullish(), keyword: nameField.nullish() })
    .refine((input) => input.cve_id || input.keyword, 'must hold cve_id or keyword'),
  output: z.object({
    count: z.int(),
    total: z.int().describe('All that match.'),
    truncated: z.boolean(),
    results: z.array(kevEntrySchema.extend({ in_kev: z.boolean(), epss_score: z.number().nullable() })),
    degraded: z.boolean(),
    checked_at: z.string(),
    consulted: z.array(consultedSchema),
  }),
  example: { keyword: 'log4j' },
  async run({ cve_id, keyword }, { env }) {
    const kev = requireAnswer(
      await (cve_id ? findKevByCves(env, [cve_id]) : findKevByKeyword(env, keyword ?? '', MAX_RESULTS + 1)),
    )
    const entries = kev.value.slice(0, MAX_RESULTS)
    const epss = await findEpssScores(
      env,
      entries.map((entry) => entry.cve_id),
    )
    const scores = valueOrNull(epss) ?? {}
    const { degraded, consulted } = getCoverage({ restsOn: [kev], enrichedBy: [epss], flagged: entries.length > 0 })
    return {
      count: entries.length,
      total: kev.value.length,
      truncated: kev.value.length > MAX_RESULTS,
      results: entries.map((entry) => ({ ...entry, in_kev: true, epss_score: scores[entry.cve_id]?.score ?? null })),
      degraded,
      checked_at: toIso(Date.now()),
      consulted,
    }
  },
})

export const cveRoutes: Route<Bound>[] = [lookupRoute]
