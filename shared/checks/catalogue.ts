import { agentChecks } from './agent/index.ts'
import type { CheckWith } from './check.ts'
import { cryptoChecks } from './crypto/index.ts'
import { identityChecks } from './identity/index.ts'
import { infrastructureChecks } from './infrastructure/index.ts'
import { intelChecks } from './intel/index.ts'
import { monitoringChecks } from './monitoring/index.ts'
import { organisationChecks } from './organisation/index.ts'
import { scansChecks } from './scans/index.ts'
import { secretsChecks } from './secrets/index.ts'

const checks = [
  ...identityChecks,
  ...infrastructureChecks,
  ...organisationChecks,
  ...secretsChecks,
  ...cryptoChecks,
  ...scansChecks,
  ...intelChecks,
  ...monitoringChecks,
  ...agentChecks,
] as const

/** Each check with its own input and output types. */
export type CatalogueCheck = (typeof checks)[number]

/** Every check. Routes, tools, prices, the reference and the client are all derived from this list. */
export const catalogue: readonly CheckWith<'SCANS'>[] = checks
