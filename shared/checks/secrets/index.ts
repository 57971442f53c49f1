import { secretScanText } from './secret-scan-text.ts'

export const secretsChecks = [secretScanText] as const
