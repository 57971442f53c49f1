import * as z from 'zod'
import { defineOperation } from '../../shared/http/operation.ts'
import { cursorField } from '../../shared/http/paging.ts'
import type { Route } from '../../shared/http/route.ts'
import { resultSchema, watchSchema } from '../../shared/watches/schemas.ts'
import { getWatches } from '../../shared/watches/watch.ts'
import type { Bound } from './bindings.ts'
import { answerFor, asCustomer, EXAMPLE_ID, orRefuse, watchIdField } from './operation.ts'

const oneWatch = { ...asCustomer, input: z.object({ watch_id: watchIdField }), example: { watch_id: EXAMPLE_ID } }

const getRoute: Route<Bound> = defineOperation({
  ...oneWatch,
  path: '/v1/watches/get',
  summary: "Shows a watch's state, its progress and what it has cost.",
  output: watchSchema,
  run: async ({ watch_id }, { env, principal }) => orRefuse(await getWatches(env, principal.accountId).get(watch_id)),
})

const listRoute: Route<Bound> = defineOperation({
  ...asCustomer,
  failures: [],
  path: '/v1/watches/list',
  summary: "Lists the account's watches, the oldest first.",
  input: z.object({}),
  output: z.object({ watches: z.array(watchSchema) }),
  example: {},
  run: async (_, { env, principal }) => ({ watches: await getWatches(env, principal.accountId).list() }),
})

const runRoute: Route<Bound> = defineOperation({
  ...oneWatch,
  path: '/v1/watches/run',
  summary: 'Starts a run that asks the providers anew, unless one is under way. It also ends a pause.',
  input: oneWatch.input.extend({
    retry: z
      .boolean()
      .default(false)
      .describe('Starts no run, and only asks again for what got no verdict in the latest.'),
  }),
  output: watchSchema,
  async run({ watch_id, retry }, { env, principal }) {
    const watches = getWatches(env, principal.accountId)
    const { checks } = orRefuse(await watches.get(watch_id))
    return orRefuse(await watches.run(watch_id, { keyHash: answerFor(principal, checks), isRetry: retry }))
  },
})

const deleteRoute: Route<Bound> = defineOperation({
  ...oneWatch,
  path: '/v1/watches/delete',
  summary: 'Erases a watch with its subjects and findings.',
  output: z.object({ watch_id: z.string(), deleted: z.literal(true) }),
  async run({ watch_id }, { env, principal }) {
    return { watch_id, deleted: orRefuse(await getWatches(env, principal.accountId).remove(watch_id)) }
  },
})

const resultsRoute: Route<Bound> = defineOperation({
  ...oneWatch,
  path: '/v1/watches/results',
  summary: 'Pages through the latest result of each pair of subject and check.',
  description: '`unknown` is no verdict, and `detail` says why.',
  input: oneWatch.input.extend({ limit: z.int().min(1).max(1000).default(1000), cursor: cursorField }),
  output: z.object({ results: z.array(resultSchema), next_cursor: z.string().nullable() }),
  async run({ watch_id, limit, cursor }, { env, principal }) {
    const page = orRefuse(await getWatches(env, principal.accountId).listResults(watch_id, limit, Number(cursor ?? 0)))
    return { results: page.items, next_cursor: page.nextCursor }
  },
})

export const watchRoutes: Route<Bound>[] = [getRoute, listRoute, runRoute, deleteRoute, resultsRoute]
