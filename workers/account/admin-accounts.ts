import * as z from 'zod'
import { createAccount, getAccount, listAccounts, updateAccount } from '../../shared/accounts/accounts.ts'
import { PLAN_NAMES } from '../../shared/accounts/plans.ts'
import { grantCredit, prepareGrant } from '../../shared/billing/grants.ts'
import { defineOperation } from '../../shared/http/operation.ts'
import type { Route } from '../../shared/http/route.ts'
import { emailField } from '../../shared/identifiers/fields.ts'
import { toUsd, usd } from '../../shared/platform/money.ts'
import { accountSchema, customerIdField, requireAccount, viewAccount } from './account-view.ts'
import type { Bound } from './bindings.ts'

const amount = z
  .number()
  .min(0)
  .max(10_000_000)
  .refine((dollars) => Math.abs(toUsd(usd(dollars)) - dollars) < 1e-8, 'must have at most six decimals')
const plan = z.enum(PLAN_NAMES).optional()
const asOperator = { access: 'admin', tag: 'admin' } as const

export const accountAdminRoutes: Route<Bound>[] = [
  defineOperation({
    ...asOperator,
    path: '/v1/admin/accounts/create',
    summary: 'Opens an account with its first key, which is shown this once.',
    input: z.object({
      email: emailField,
      credits_usd: amount.default(0),
      free_calls: z.int().min(0).max(1e9).optional(),
      plan,
    }),
    output: z.object({ customer_id: z.string(), api_key: z.string(), key_id: z.string() }),
    example: { email: 'billing@example.com', credits_usd: 25 },
    async run({ email, credits_usd, free_calls, plan }, { env }) {
      const amount = usd(credits_usd)
      const created = await createAccount(env, { email, plan, freeCalls: free_calls }, (accountId) =>
        amount > 0 ? prepareGrant(env, { accountId, amount, reference: `opening:${accountId}` }) : [],
      )
      return { customer_id: created.accountId, api_key: created.apiKey, key_id: created.keyId }
    },
  }),
  defineOperation({
    ...asOperator,
    path: '/v1/admin/accounts/update',
    summary: "Changes an account's plan, or switches it off or on.",
    input: z.object({ customer_id: customerIdField, plan, active: z.boolean().optional() }),
    output: accountSchema,
    example: { customer_id: 'acct_01234567', plan: 'intel_499' },
    failures: [404],
    run: async ({ customer_id, ...changes }, { env }) =>
      viewAccount(requireAccount(await updateAccount(env, customer_id, changes))),
  }),
  defineOperation({
    ...asOperator,
    path: '/v1/admin/accounts/list',
    summary: 'Pages through the accounts, with what each has and owes.',
    input: z.object({ limit: z.int().min(1).max(1000).default(1000), cursor: customerIdField.nullish() }),
    output: z.object({ accounts: z.array(accountSchema), next_cursor: z.string().nullable() }),
    example: {},
    async run({ limit, cursor }, { env }) {
      const accounts = await listAccounts(env, cursor ?? '', limit + 1)
      const last = accounts.length > limit ? accounts[limit - 1] : undefined
      return { accounts: accounts.slice(0, limit).map(viewAccount), next_cursor: last?.id ?? null }
    },
  }),
  defineOperation({
    ...asOperator,
    path: '/v1/admin/credits/grant',
    summary: 'Adds credit to an account, once per reference. What the account owes is taken from it first.',
    input: z.object({
      customer_id: customerIdField,
      amount_usd: amount.min(0.000001),
      reference: z.string().trim().min(1).max(200),
    }),
    output: accountSchema.extend({ granted: z.boolean() }),
    example: { customer_id: 'acct_01234567', amount_usd: 50, reference: 'invoice-1042' },
    failures: [404],
    async run({ customer_id, amount_usd, reference }, { env }) {
      const accountId = requireAccount(await getAccount(env, customer_id)).id
      const granted = await grantCredit(env, { accountId, amount: usd(amount_usd), reference })
      return { ...viewAccount(requireAccount(await getAccount(env, accountId))), granted }
    },
  }),
]
