import * as z from 'zod'
import { listHeldEvents, releaseHeldEvents } from '../../../shared/billing/stripe/meter.ts'
import { defineOperation } from '../../../shared/http/operation.ts'
import type { Route } from '../../../shared/http/route.ts'
import { toUsd } from '../../../shared/platform/money.ts'
import { toIso } from '../../../shared/platform/time.ts'
import type { Bound } from '../bindings.ts'

const PAGE = 1000

const eventSchema = z.object({
  id: z.string(),
  customer_id: z.string(),
  stripe_customer: z.string().nullable(),
  amount_usd: z.number(),
  created_at: z.string(),
})

export const heldEventRoutes: Route<Bound>[] = [
  defineOperation({
    path: '/v1/admin/stripe/held',
    access: 'admin',
    tag: 'admin',
    summary: 'Lists the meter events that Stripe never confirmed, and that are too old to send again safely.',
    input: z.object({}),
    output: z.object({ events: z.array(eventSchema), more: z.boolean() }),
    example: {},
    async run(_, { env }) {
      const held = await listHeldEvents(env, PAGE + 1)
      const events = held.slice(0, PAGE).map(({ id, accountId, customer, amount, createdAt }) => ({
        id,
        customer_id: accountId,
        stripe_customer: customer,
        amount_usd: toUsd(amount),
        created_at: toIso(createdAt),
      }))
      return { events, more: held.length > PAGE }
    },
  }),
  defineOperation({
    path: '/v1/admin/stripe/release',
    access: 'admin',
    tag: 'admin',
    summary: 'Closes held meter events that Stripe turns out to have, or sends again those that it lacks.',
    input: z.object({ ids: z.array(z.string().max(64)).min(1).max(PAGE), billed: z.boolean() }),
    output: z.object({ released: z.array(z.string()) }),
    example: { ids: ['00000000-0000-4000-8000-000000000000'], billed: false },
    run: async ({ ids, billed }, { env }) => ({ released: await releaseHeldEvents(env, ids, billed) }),
  }),
]
