// The types that come from the service's own schemas. The package's build replaces this file with flat ones.
import type * as z from 'zod'
import type { CatalogueCheck } from '../shared/checks/catalogue.ts'
import type { CommonData } from '../shared/checks/check.ts'
import type { scanResultSchema } from '../shared/scans/scan.ts'
import type {
  findingQuerySchema,
  findingSchema,
  openDaySchema,
  resultSchema,
  watchSchema,
} from '../shared/watches/schemas.ts'
import type { accountSchema } from '../workers/account/account-view.ts'
import type {
  changedWatchSchema,
  createdWatchSchema,
  newWatchSchema,
  watchChangeSchema,
} from '../workers/watches/requests.ts'

export type { CheckListing } from '../shared/http/deployment.ts'

export type CheckName = CatalogueCheck['name']
type Named<Name extends CheckName> = Extract<CatalogueCheck, { name: Name }>
export type CheckInput<Name extends CheckName> = z.input<Named<Name>['input']>
export type CheckOutput<Name extends CheckName> = z.output<Named<Name>['output']> & CommonData

/** `unknown` is no verdict. */
export type Outcome = CommonData['outcome']
export type ScanResult = z.output<typeof scanResultSchema>
export type Account = z.output<typeof accountSchema>

export type NewWatch = z.input<typeof newWatchSchema>
export type CreatedWatch = z.output<typeof createdWatchSchema>
export type WatchChange = z.input<typeof watchChangeSchema>
export type ChangedWatch = z.output<typeof changedWatchSchema>
export type Watch = z.output<typeof watchSchema>
export type WatchResult = z.output<typeof resultSchema>
export type Finding = z.output<typeof findingSchema>
export type FindingQuery = z.input<typeof findingQuerySchema>
export type OpenDay = z.output<typeof openDaySchema>
