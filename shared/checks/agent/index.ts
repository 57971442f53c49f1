import { mcpRegistryRisk } from './mcp-registry-risk.ts'
import { promptInjectionBreach } from './prompt-injection-breach.ts'

export const agentChecks = [mcpRegistryRisk, promptInjectionBreach] as const
