import { assetIntel } from './asset-intel.ts'

export const monitoringChecks = [assetIntel] as const
