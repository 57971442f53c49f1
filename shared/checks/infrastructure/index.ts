import { certExpiry } from './cert-expiry.ts'
import { domain } from './domain.ts'
import { ipIntel } from './ip-intel.ts'

export const infrastructureChecks = [domain, certExpiry, ipIntel] as const
