import { getAvailability } from '../../shared/checks/availability.ts'
import { getHoldings } from '../../shared/corpus/holdings.ts'
import { readBilledCallHeaders } from '../../shared/http/call-headers.ts'
import { defineOperation } from '../../shared/http/operation.ts'
import type { Route } from '../../shared/http/route.ts'
import { readHeads } from '../../shared/monitoring/walks.ts'
import { Refusal } from '../../shared/platform/errors.ts'
import { toUsd } from '../../shared/platform/money.ts'
import { randomHex, sha256Hex } from '../../shared/platform/vault.ts'
import { estimateSeconds } from '../../shared/watches/estimate.ts'
import { readSubjects } from '../../shared/watches/read-subjects.ts'
import { getWatches, type WatchOptions } from '../../shared/watches/watch.ts'
import { findChecks, getCostPerRun, type SubjectCounts } from '../../shared/watches/watchable.ts'
import type { Bound } from './bindings.ts'
import { answerFor, asCustomer, orRefuse, SUBJECTS_BODY } from './operation.ts'
import { createdWatchSchema, newWatchSchema, toOptions } from './requests.ts'

const DEFAULTS: WatchOptions = { checks: [], every: 'week', label: null, monthlyLimit: null, keywords: [], allow: [] }

export const createRoute: Route<Bound> = defineOperation({
  ...asCustomer,
  failures: [],
  path: '/v1/watches/create',
  summary: 'Starts checking a list of subjects, once or again and again.',
  description:
    'Each pair of subject and check is billed as that call would be, once a run. The first run starts at once. ' +
    'Sent again under the same `Idempotency-Key`, the request gives the same watch.',
  input: newWatchSchema,
  output: createdWatchSchema,
  example: { checks: ['breach'], subjects: [{ value: 'pat@example.com', ref: 'E-1042' }], every: 'week' },
  bodyLimit: SUBJECTS_BODY,
  async run(input, { env, principal, origin, c }) {
    const { accountId } = principal
    const options = { ...DEFAULTS, ...toOptions(input) }
    const keyHash = answerFor(principal, options.checks)
    const checks = findChecks(options.checks)
    const { subjects, rejected, duplicates } = readSubjects(input.subjects, checks)
    const counts: SubjectCounts = {}
    for (const { kind } of subjects) counts[kind] = (counts[kind] ?? 0) + 1

    const held = await getHoldings(env)
    const warnings = checks.flatMap((check) => {
      if (!counts[check.watch.subject])
        return `${check.name} has nothing to check: no subject is of the kind ${check.watch.subject}.`
      const { available, needs } = getAvailability(check, env, held)
      if (needs.length === 0) return []
      return `${check.name} gives ${available ? 'no full' : 'no'} verdict until this deployment has ${needs.join('; and ')}.`
    })
    const quote = {
      subject_count: subjects.length,
      rejected,
      duplicates,
      cost_per_run_usd: toUsd(getCostPerRun(options.checks, counts)),
      estimated_seconds: estimateSeconds(options.checks, counts, env),
      warnings,
    }
    if (input.dry_run) return { watch_id: null, ...quote }
    if (subjects.length === 0)
      throw new Refusal('invalid_request', `No subject can be checked. subjects[0]: ${rejected[0]?.reason}`)

    const retryKey = (await readBilledCallHeaders(c))['Idempotency-Key']
    const id = `wch_${retryKey ? sha256Hex(`${accountId}\n${retryKey}`).slice(0, 16) : randomHex(8)}`
    const fingerprint = retryKey ? sha256Hex(JSON.stringify(input)) : ''
    const watch = { id, accountId, keyHash, fingerprint, origin, known: await readHeads(env), options }
    orRefuse(await getWatches(env, accountId).create(watch, subjects))
    return { watch_id: id, ...quote }
  },
})
