import { getMoment, IS_LIVE, type PresentedKey, type RightsRow, toRights } from '../accounts/keys.ts'
import { type PlanName, plans } from '../accounts/plans.ts'
import { mayRun, type Rights } from '../accounts/rights.ts'
import type { Env } from '../platform/env.ts'
import { Refusal } from '../platform/errors.ts'

/** Who is calling: a live key of an active account. */
export interface Principal {
  accountId: string
  keyId: string
  keyHash: string
  plan: PlanName
  rights: Rights
}

/**
 * What a principal asks to do. `read` is for what any key may see, `manage` for the account's keys, payments, usage,
 * webhook and reports, and `share` for publishing a report.
 */
export type Action = 'read' | 'manage' | 'share' | 'feeds' | { check: string }

export function invalidKey(): Refusal {
  return new Refusal('invalid_key', 'The API key is invalid, expired or deactivated.')
}

/** The only place that turns a key into a principal. */
export async function authenticate(env: Env<'ACCOUNTS'>, key: PresentedKey): Promise<Principal> {
  const row = await env.ACCOUNTS.prepare(
    `SELECT api_keys.*, plan FROM api_keys JOIN accounts ON accounts.id = account_id WHERE hash = ?3 AND ${IS_LIVE}`,
  )
    .bind(...getMoment(), key.hash)
    .first<RightsRow & { id: string; account_id: string; plan: PlanName }>()
  if (!row) throw invalidKey()
  return { accountId: row.account_id, keyId: row.id, keyHash: key.hash, plan: row.plan, rights: toRights(row) }
}

/** The only place that decides what a principal may do. Its monthly limit is money, which the till keeps. */
export function authorise(principal: Principal, action: Action): Principal {
  const objection = findObjection(principal, action)
  if (objection) throw new Refusal('forbidden', objection)
  return principal
}

export function isAllowed(principal: Principal, action: Action): boolean {
  return findObjection(principal, action) === null
}

function findObjection({ plan, rights }: Principal, action: Action): string | null {
  if (typeof action === 'object') return mayRun(rights, action.check) ? null : `This key may not run ${action.check}.`
  if (action === 'read') return null
  if (action === 'feeds') {
    if (!rights.feeds) return 'This key may not read the feeds. That takes one made with feeds: true.'
    return plans[plan].intelAccess ? null : 'The feeds need a threat-intelligence subscription.'
  }
  if (!rights.manage) return 'This key may not manage the account. That takes one made with manage: true.'
  return action === 'share' && plan === 'personal' ? 'This route needs a subscription.' : null
}
