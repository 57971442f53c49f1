import * as z from 'zod'
import { defineOperation } from '../../shared/http/operation.ts'
import type { Route } from '../../shared/http/route.ts'
import { Refusal } from '../../shared/platform/errors.ts'
import { readSubjects } from '../../shared/watches/read-subjects.ts'
import { getWatches } from '../../shared/watches/watch.ts'
import { findChecks } from '../../shared/watches/watchable.ts'
import type { Bound } from './bindings.ts'
import { answerFor, asCustomer, EXAMPLE_ID, orRefuse, SUBJECTS_BODY, watchIdField } from './operation.ts'
import { changedWatchSchema, toOptions, watchChangeSchema } from './requests.ts'

export const updateRoute: Route<Bound> = defineOperation({
  ...asCustomer,
  path: '/v1/watches/update',
  summary: "Changes a watch's subjects or options, pauses it, or lets it go on.",
  description:
    'What is not sent stays. `rejected` and `duplicates` are of `add`. Any change but pausing, removing and a new ' +
    'label makes the watch spend as the key that sent it, and ends a pause that you did not ask for.',
  input: watchChangeSchema.extend({
    watch_id: watchIdField,
    dry_run: z.literal(false, 'is only for create').optional(),
  }),
  output: changedWatchSchema,
  example: { watch_id: EXAMPLE_ID, add: ['sam@example.com'] },
  bodyLimit: SUBJECTS_BODY,
  async run({ watch_id, add = [], remove = [], paused, ...sent }, { env, principal }) {
    const watches = getWatches(env, principal.accountId)
    const before = orRefuse(await watches.get(watch_id))
    const options = toOptions(sent)
    const checks = options.checks ?? before.checks

    const { subjects, ...reading } = readSubjects(add, findChecks(checks))
    const removed = readSubjects(remove, findChecks(before.checks))
    const [unread] = removed.rejected
    if (unread) throw new Refusal('invalid_request', `remove[${unread.index}]: ${unread.reason}`)

    const maySpend = paused === false || add.length > 0 || Object.keys(options).some((name) => name !== 'label')
    const keyHash = maySpend ? answerFor(principal, checks) : undefined
    const change = { options, add: subjects, remove: removed.subjects, paused, keyHash }
    return { ...orRefuse(await watches.update(watch_id, change)), ...reading }
  },
})
