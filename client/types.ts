export type * from './derived.ts'

export interface ApiKey {
  key_id: string
  label: string | null
  last4: string
  active: boolean
  created_at: string
  revoked_at: string | null
}

export interface UsagePage {
  rows: {
    id: string
    kind: string
    check: string | null
    cover: string | null
    price_usd: number
    charged_usd: number
    balance_change_usd: number
    reference: string | null
    created_at: string
  }[]
  next_cursor: string | null
  daily: { day: string; check: string; calls: number; charged_usd: number }[]
}

export interface WebhookSettings {
  /** An empty string clears the registration. */
  webhook_url: string
  events?: string[]
  authorization?: string
}

export interface WebhookRegistration {
  webhook_url: string
  status: 'registered' | 'cleared'
  events?: string[]
  signing_secret?: string
}
