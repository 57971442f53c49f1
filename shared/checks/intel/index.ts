export const intelChecks = [] as const
