import { dependencyRisk } from './dependency-risk.ts'
import { llmCredentialExposure } from './llm-credential-exposure.ts'
import { nhiExposure } from './nhi-exposure.ts'
import { secretScan } from './secret-scan.ts'
import { secretScanText } from './secret-scan-text.ts'

export const secretsChecks = [secretScanText, secretScan, nhiExposure, llmCredentialExposure, dependencyRisk] as const
