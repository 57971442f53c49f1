export const monitoringChecks = [] as const
