import type * as z from 'zod'
import type { CatalogueCheck } from '../shared/checks/catalogue.ts'
import type { CommonData } from '../shared/checks/check.ts'
import type { scanResultSchema } from '../shared/scans/scan.ts'
import type { accountSchema } from '../workers/account/account-view.ts'

export type { CheckListing } from '../shared/http/deployment.ts'

export type CheckName = CatalogueCheck['name']
type Named<Name extends CheckName> = Extract<CatalogueCheck, { name: Name }>
export type CheckInput<Name extends CheckName> = z.input<Named<Name>['input']>
export type CheckOutput<Name extends CheckName> = z.output<Named<Name>['output']> & CommonData

/** `unknown` is no verdict. */
export type Outcome = CommonData['outcome']
export type ScanResult = z.output<typeof scanResultSchema>
export type Account = z.output<typeof accountSchema>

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
