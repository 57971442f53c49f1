import { infostealer } from './infostealer.ts'

export const identityChecks = [infostealer] as const
