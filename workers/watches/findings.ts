import * as z from 'zod'
import { defineOperation } from '../../shared/http/operation.ts'
import type { Route } from '../../shared/http/route.ts'
import { findingPageSchema, findingQuerySchema, openDaySchema } from '../../shared/watches/schemas.ts'
import { getWatches } from '../../shared/watches/watch.ts'
import type { Bound } from './bindings.ts'
import { asCustomer, orRefuse, watchIdField } from './operation.ts'

const listRoute: Route<Bound> = defineOperation({
  ...asCustomer,
  path: '/v1/findings/list',
  summary: "Pages through the account's findings: the worst first, and of those the newest.",
  description: 'A subject without findings is clean only if `/v1/watches/results` says so.',
  input: findingQuerySchema,
  output: findingPageSchema,
  example: { status: 'open' as const },
  async run({ watch_id, ...query }, { env, principal }) {
    const page = orRefuse(await getWatches(env, principal.accountId).listFindings({ ...query, watchId: watch_id }))
    return { findings: page.items, next_cursor: page.nextCursor }
  },
})

const updateRoute: Route<Bound> = defineOperation({
  ...asCustomer,
  failures: [],
  path: '/v1/findings/update',
  summary: 'Acknowledges, dismisses or reopens findings.',
  description:
    'A dismissed finding does not come back. Only a complete verdict that lacks a finding resolves it, and a ' +
    'resolved one can only be dismissed.',
  input: z.object({
    finding_ids: z.array(z.string().max(64)).min(1).max(1000),
    status: z.enum(['open', 'acknowledged', 'dismissed']),
  }),
  output: z.object({
    updated: z.int().describe('How many now have the status.'),
    skipped: z.array(z.string()).describe('The ids that name no finding of this account, or a resolved one.'),
  }),
  example: { finding_ids: ['fnd_0123456789abcdef0123456789ab'], status: 'acknowledged' as const },
  async run({ finding_ids, status }, { env, principal }) {
    const marked = new Set(await getWatches(env, principal.accountId).markFindings(finding_ids, status))
    return { updated: marked.size, skipped: finding_ids.filter((id) => !marked.has(id)) }
  },
})

const historyRoute: Route<Bound> = defineOperation({
  ...asCustomer,
  path: '/v1/findings/history',
  summary: 'Counts the findings that were open at the end of each UTC day, up to today.',
  input: z.object({ watch_id: watchIdField.optional(), days: z.int().min(1).max(366).default(30) }),
  output: z.object({ days: z.array(openDaySchema) }),
  example: { days: 30 },
  async run({ watch_id, days }, { env, principal }) {
    return { days: orRefuse(await getWatches(env, principal.accountId).countOpenByDay(days, watch_id)) }
  },
})

export const findingRoutes: Route<Bound>[] = [listRoute, updateRoute, historyRoute]
