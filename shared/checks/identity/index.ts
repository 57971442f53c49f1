import { breach } from './breach.ts'
import { infostealer } from './infostealer.ts'
import { simSwap } from './sim-swap.ts'

export const identityChecks = [breach, infostealer, simSwap] as const
