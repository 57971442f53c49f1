import { mcpRegistryRisk } from './mcp-registry-risk.ts'

export const agentChecks = [mcpRegistryRisk] as const
