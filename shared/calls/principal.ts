import type { PresentedKey } from '../accounts/keys.ts'
import { type PlanName, plans } from '../accounts/plans.ts'
import type { Env } from '../platform/env.ts'
import { Refusal } from '../platform/errors.ts'

/** Who is calling: a live key of an active account. */
export interface Principal {
  accountId: string
  keyId: string
  plan: PlanName
}

/**
 * What a principal asks to do. `read` is for what any key may see, `manage` for the account's keys, payments, usage,
 * webhook and reports, and `share` for publishing a report.
 */
export type Action = 'read' | 'manage' | 'share' | 'feeds' | { check: string }

export function invalidKey(): Refusal {
  return new Refusal('invalid_key', 'The API key is invalid or deactivated.')
}

/** The only place that turns a key into a principal. */
export async function authenticate(env: Env<'ACCOUNTS'>, key: PresentedKey): Promise<Principal> {
  const principal = await env.ACCOUNTS.prepare(
    `SELECT accounts.id AS accountId, api_keys.id AS keyId, plan FROM api_keys JOIN accounts ON accounts.id = account_id
     WHERE hash = ? AND revoked_at IS NULL AND active`,
  )
    .bind(key.hash)
    .first<Principal>()
  if (!principal) throw invalidKey()
  return principal
}

/** The only place that decides what a principal may do. */
export function authorise(principal: Principal, action: Action): Principal {
  if (action === 'share' && principal.plan === 'personal') {
    throw new Refusal('forbidden', 'This route needs a subscription.')
  }
  if (action === 'feeds' && !plans[principal.plan].intelAccess) {
    throw new Refusal('forbidden', 'The feeds need a threat-intelligence subscription.')
  }
  return principal
}
