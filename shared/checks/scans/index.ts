export const scansChecks = [] as const
