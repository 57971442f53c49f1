import { certExpiry } from './cert-expiry.ts'

export const infrastructureChecks = [certExpiry] as const
