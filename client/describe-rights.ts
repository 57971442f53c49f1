import { formatUsd, usd } from '../shared/platform/money.ts'
import type { ApiKey, KeyRights } from './types.ts'

/** What a key may do, in a few words. */
export function describeRights(key: KeyRights & Partial<Pick<ApiKey, 'month_spent_usd'>>): string {
  const { checks, monthly_limit_usd: limit, month_spent_usd: spent, expires_at, feeds, manage } = key
  const dollars = (amount: number) => `$${formatUsd(usd(amount))}`
  const rights = [...(checks ?? ['all checks']), feeds && 'feeds', manage && 'manage'].filter(Boolean)
  const parts = [
    !checks && feeds && manage ? 'everything' : rights.join(', ') || 'nothing',
    limit !== null && `${dollars(spent ?? 0)} of ${dollars(limit)} this month`,
    expires_at && `until ${expires_at.slice(0, 16).replace('T', ' ')} UTC`,
  ]
  return parts.filter(Boolean).join('; ')
}

export function getKeyState({ active, revoked_at }: ApiKey): 'active' | 'revoked' | 'expired' {
  return active ? 'active' : revoked_at ? 'revoked' : 'expired'
}
