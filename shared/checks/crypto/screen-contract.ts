import * as z from 'zod'
import type { Wallet } from '../../identifiers/wallet.ts'
import type { Report } from '../../providers/goplus-reports.ts'
import { assess, type Coverage } from '../../verdicts/coverage.ts'
import { type Reading, valueOrNull } from '../../verdicts/reading.ts'
import type { CheckContext } from '../check.ts'
import { addCritical, applyRules, type Flags, getRiskLevel, listRaised, riskLevelSchema } from './flags.ts'
import { refuseUncovered } from './inputs.ts'
import { searchLists } from './lists.ts'
import type { ContractRules } from './rules.ts'

export const contractShape = {
  contract_address: z.string(),
  chain_id: z.string(),
  risk_level: riskLevelSchema,
  undetermined_flags: z.array(z.string()),
}

export interface ContractScreening {
  coverage: Coverage
  summary: z.infer<z.ZodObject<typeof contractShape>>
  flags: Flags
  report: Report
}

/** Weighs GoPlus's report on a token or collection together with our own lists. */
export async function screenContract(
  { env }: CheckContext,
  contract: Wallet,
  chainId: string,
  { rules, decisive }: ContractRules,
  pendingReport: Promise<Reading<Report>>,
): Promise<ContractScreening> {
  const [lists, reading] = await Promise.all([searchLists(env, contract), pendingReport])
  const report = valueOrNull(reading) ?? {}
  const flags = addCritical(applyRules(rules, report), lists.flags)
  const flagged = listRaised(flags).length > 0
  if (!flagged) refuseUncovered(reading)
  const coverage = assess({ restsOn: [reading], enrichedBy: [lists.sanctions, lists.corpus], flagged })
  const isUndecided = !flagged && decisive.some((flag) => flags.undetermined.includes(flag))
  const degraded = coverage.degraded || isUndecided
  const summary = {
    contract_address: contract.address,
    chain_id: chainId,
    risk_level: getRiskLevel(flags, degraded),
    undetermined_flags: flags.undetermined,
  }
  return { coverage: { ...coverage, degraded }, summary, flags, report }
}
