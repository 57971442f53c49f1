import { bulkIdentityRisk } from './bulk-identity-risk.ts'
import { cveIdentityRisk } from './cve-identity-risk.ts'
import { identityRiskScore } from './identity-risk-score.ts'
import { ransomwareRisk } from './ransomware-risk.ts'
import { supplyChain } from './supply-chain.ts'
import { targetRisk } from './target-risk.ts'

export const organisationChecks = [
  identityRiskScore,
  bulkIdentityRisk,
  supplyChain,
  targetRisk,
  ransomwareRisk,
  cveIdentityRisk,
] as const
