export const organisationChecks = [] as const
