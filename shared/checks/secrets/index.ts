export const secretsChecks = [] as const
