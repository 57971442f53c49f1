import * as z from 'zod'
import { getAccount } from '../../shared/accounts/accounts.ts'
import { COVERS, getChargedAmount } from '../../shared/billing/cover.ts'
import { LEDGER_KINDS, listDailyUsage, listLedger } from '../../shared/billing/ledger.ts'
import { defineOperation } from '../../shared/http/operation.ts'
import type { Route } from '../../shared/http/route.ts'
import { toUsd } from '../../shared/platform/money.ts'
import { DAY, toIso } from '../../shared/platform/time.ts'
import { accountSchema, requireAccount, viewAccount } from './account-view.ts'
import type { Bound } from './bindings.ts'
import { cursorField } from './paging.ts'

export const infoRoute: Route<Bound> = defineOperation({
  path: '/v1/account/info',
  access: 'key',
  action: 'read',
  tag: 'account',
  summary: "Confirms that a key is live, and gives its account's plan and balance.",
  input: z.object({}),
  output: accountSchema,
  example: {},
  run: async (_, { env, principal }) => viewAccount(requireAccount(await getAccount(env, principal.accountId))),
})

export const usageRoute: Route<Bound> = defineOperation({
  path: '/v1/account/usage',
  access: 'key',
  tag: 'account',
  summary: "Pages through the account's ledger, newest first.",
  description: 'The rows are exact at once. `daily` sums the last 30 days from metering events, a few seconds later.',
  input: z.object({
    limit: z.int().min(1).max(1000).default(100),
    cursor: cursorField,
  }),
  output: z.object({
    rows: z.array(
      z.object({
        id: z.string(),
        kind: z.enum(LEDGER_KINDS),
        check: z.string().nullable(),
        cover: z.enum(COVERS).nullable(),
        price_usd: z.number(),
        charged_usd: z.number(),
        balance_change_usd: z.number(),
        reference: z.string().nullable(),
        created_at: z.string(),
      }),
    ),
    next_cursor: z.string().nullable(),
    daily: z.array(z.object({ day: z.string(), check: z.string(), calls: z.int(), charged_usd: z.number() })),
  }),
  example: { limit: 20 },
  async run({ limit, cursor }, { env, principal }) {
    const [rows, daily] = await Promise.all([
      listLedger(env, principal.accountId, Number(cursor ?? Number.MAX_SAFE_INTEGER), limit + 1),
      listDailyUsage(env, principal.accountId, Date.now() - 29 * DAY),
    ])
    return {
      rows: rows.slice(0, limit).map((row) => ({
        id: row.id,
        kind: row.kind,
        check: row.check_name,
        cover: row.cover,
        price_usd: toUsd(row.price),
        charged_usd: toUsd(row.cover ? row.calls * getChargedAmount(row.cover, row.price) : 0),
        balance_change_usd: toUsd(row.delta),
        reference: row.reference,
        created_at: toIso(row.created_at),
      })),
      next_cursor: rows.length > limit ? String(rows[limit - 1]?.seq) : null,
      daily: daily.map(({ day, check_name, calls, charged }) => ({
        day,
        check: check_name,
        calls,
        charged_usd: toUsd(charged),
      })),
    }
  },
})
