export const agentChecks = [] as const
