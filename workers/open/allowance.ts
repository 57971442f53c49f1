import {
  type Allowance,
  type DailyCap,
  getDailyCap,
  getSecondsToReset,
  getSourceNetwork,
} from '../../shared/calls/daily-cap.ts'
import type { Env } from '../../shared/platform/env.ts'
import { countSetting } from '../../shared/platform/settings.ts'
import { getVault } from '../../shared/platform/vault.ts'

export const ACCOUNT_CAP = 10_000

export interface Meter {
  /** The account's id, or a keyed hash of the caller's network. */
  party: string
  cap: DailyCap
  limit: number
}

/** Both routes share one count: the account's if there is a key, otherwise the source address's. */
export function getMeter(env: Env<'OPEN_CAPS'>, headers: Headers, accountId: string | null): Meter {
  const party = accountId ?? getVault(env).index('source-network', getSourceNetwork(headers))
  const addressCap = countSetting(env, 'OPEN_DAILY_CAP')
  return {
    party,
    cap: getDailyCap(env, 'open', party),
    limit: accountId ? Math.max(ACCOUNT_CAP, addressCap) : addressCap,
  }
}

export function toRateLimitHeaders(allowance: Allowance): Record<string, string> {
  return {
    'ratelimit-limit': String(allowance.limit),
    'ratelimit-remaining': String(allowance.remaining),
    'ratelimit-reset': String(getSecondsToReset(allowance)),
  }
}
