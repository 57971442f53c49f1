import * as z from 'zod'
import { catalogue } from '../../shared/checks/catalogue.ts'
import type { Check } from '../../shared/checks/check.ts'
import { getDataSchema } from '../../shared/checks/run-check.ts'
import { checkListingSchema } from '../../shared/http/deployment.ts'
import { scanResultSchema } from '../../shared/scans/scan.ts'
import {
  findingQuerySchema,
  findingSchema,
  openDaySchema,
  resultSchema,
  watchSchema,
} from '../../shared/watches/schemas.ts'
import { accountSchema } from '../../workers/account/account-view.ts'
import {
  changedWatchSchema,
  createdWatchSchema,
  newWatchSchema,
  watchChangeSchema,
} from '../../workers/watches/requests.ts'
import { printType } from './print-type.ts'

/** What client/derived.ts exports, spelt out. */
export function declareDerivedTypes(): string {
  const print = (schema: z.ZodType, indent = '') => printType(z.toJSONSchema(schema, { io: 'input' }), indent)
  const byName = (getSchema: (check: Check) => z.ZodType) =>
    catalogue
      .map((check) => `  /** ${check.summary} */\n  '${check.name}': ${print(getSchema(check), '  ')}`)
      .join('\n')

  return `export interface CheckInputs {
${byName((check) => check.input)}
}

export interface CheckOutputs {
${byName(getDataSchema)}
}

export type CheckName = keyof CheckInputs
export type CheckInput<Name extends CheckName> = CheckInputs[Name]
export type CheckOutput<Name extends CheckName> = CheckOutputs[Name]

/** \`unknown\` is no verdict. */
export type Outcome = CheckOutputs[CheckName]['outcome']
export type ScanResult = ${print(scanResultSchema)}
export type Account = ${print(accountSchema)}
export type CheckListing = ${print(checkListingSchema)}
export type NewWatch = ${print(newWatchSchema)}
export type CreatedWatch = ${print(createdWatchSchema)}
export type WatchChange = ${print(watchChangeSchema)}
export type ChangedWatch = ${print(changedWatchSchema)}
export type Watch = ${print(watchSchema)}
export type WatchResult = ${print(resultSchema)}
export type Finding = ${print(findingSchema)}
export type FindingQuery = ${print(findingQuerySchema)}
export type OpenDay = ${print(openDaySchema)}
`
}
