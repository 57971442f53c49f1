export const cryptoChecks = [] as const
