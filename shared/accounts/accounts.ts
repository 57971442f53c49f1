import type { Env } from '../platform/env.ts'
import type { Micros } from '../platform/money.ts'
import { countSetting } from '../platform/settings.ts'
import { toDay } from '../platform/time.ts'
import { getVault } from '../platform/vault.ts'
import { createAccountId, prepareKey } from './keys.ts'
import { PLANS_BEST_FIRST, type PlanName } from './plans.ts'

export interface Account {
  id: string
  email: string
  plan: PlanName
  /** The plan that the operator gave, which a subscription may outrank. */
  ownPlan: PlanName
  active: boolean
  cardOnFile: boolean
  balance: Micros
  owed: Micros
  freeCalls: number
  callsThisMonth: number
  createdAt: number
}

export interface NewAccount {
  email: string
  plan?: PlanName | undefined
  freeCalls?: number | undefined
}

export interface CreatedAccount {
  accountId: string
  apiKey: string
  keyId: string
}

interface AccountRow {
  id: string
  email_sealed: string
  plan: PlanName
  own_plan: PlanName
  active: number
  card_on_file: number
  balance: number
  owed: number
  free_calls: number
  month: string
  month_calls: number
  created_at: number
}

/** `alongside` gives further statements for the same commit. */
export async function createAccount(
  env: Env<'ACCOUNTS'>,
  account: NewAccount,
  alongside: (accountId: string) => D1PreparedStatement[] = () => [],
): Promise<CreatedAccount> {
  const { email, plan = 'personal', freeCalls = countSetting(env, 'FREE_CALLS') } = account
  let accountId = createAccountId()
  while (await getAccount(env, accountId)) accountId = createAccountId()
  const { apiKey, keyId, insert } = prepareKey(env, accountId)
  await env.ACCOUNTS.batch([
    env.ACCOUNTS.prepare(
      'INSERT INTO accounts (id, email_sealed, plan, own_plan, free_calls, created_at) VALUES (?1, ?2, ?3, ?3, ?4, ?5)',
    ).bind(accountId, getVault(env).seal('account-email', email), plan, freeCalls, Date.now()),
    insert,
    ...alongside(accountId),
  ])
  return { accountId, apiKey, keyId }
}

export async function getAccount(env: Env<'ACCOUNTS'>, accountId: string): Promise<Account | null> {
  const row = await env.ACCOUNTS.prepare('SELECT * FROM accounts WHERE id = ?').bind(accountId).first<AccountRow>()
  return row && toAccount(env, row)
}

export async function listAccounts(env: Env<'ACCOUNTS'>, afterId: string, limit: number): Promise<Account[]> {
  const { results } = await env.ACCOUNTS.prepare('SELECT * FROM accounts WHERE id > ? ORDER BY id LIMIT ?')
    .bind(afterId, limit)
    .all<AccountRow>()
  return results.map((row) => toAccount(env, row))
}

export async function updateAccount(
  env: Env<'ACCOUNTS'>,
  accountId: string,
  { plan, active }: { plan?: PlanName | undefined; active?: boolean | undefined },
): Promise<Account | null> {
  const [, settled] = await env.ACCOUNTS.batch<AccountRow>([
    env.ACCOUNTS.prepare(
      'UPDATE accounts SET own_plan = coalesce(?, own_plan), active = coalesce(?, active) WHERE id = ?',
    ).bind(plan ?? null, active === undefined ? null : Number(active), accountId),
    prepareSettlePlan(env, accountId),
  ])
  const row = settled?.results[0]
  return row ? toAccount(env, row) : null
}

/** Gives an account the best of its own plan and those that it pays for, which last while Stripe retries a renewal. */
export function prepareSettlePlan(env: Env<'ACCOUNTS'>, accountId: string): D1PreparedStatement {
  return env.ACCOUNTS.prepare(
    `UPDATE accounts SET plan = (
       SELECT value FROM json_each(?2) WHERE value = own_plan OR value IN (
         SELECT offer FROM stripe_subscriptions WHERE account_id = ?1 AND status IN ('active', 'trialing', 'past_due')
       ) ORDER BY key LIMIT 1
     ) WHERE id = ?1 RETURNING *`,
  ).bind(accountId, JSON.stringify(PLANS_BEST_FIRST))
}

function toAccount(env: Env, row: AccountRow): Account {
  return {
    id: row.id,
    email: getVault(env).open('account-email', row.email_sealed),
    plan: row.plan,
    ownPlan: row.own_plan,
    active: row.active === 1,
    cardOnFile: row.card_on_file === 1,
    balance: row.balance,
    owed: row.owed,
    freeCalls: row.free_calls,
    callsThisMonth: row.month === toDay(Date.now()).slice(0, 7) ? row.month_calls : 0,
    createdAt: row.created_at,
  }
}
