export const infrastructureChecks = [] as const
