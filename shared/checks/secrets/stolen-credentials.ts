import * as z from 'zod'
import { findMachineCredentials, type MachineCredential } from '../../corpus/kinds/machine-credentials.ts'
import { describeType } from '../../engines/secrets/describe.ts'
import type { Env } from '../../platform/env.ts'
import { bySeverity } from '../../platform/severity.ts'
import { assess, type Coverage, requireAnswer } from '../../verdicts/coverage.ts'
import { llmProviderSchema, secretTypeShape } from './findings.ts'

export const stolenCredentialSchema = z.object({
  domain: z.string(),
  host: z.string().describe('The domain or subdomain that the record names.'),
  ...secretTypeShape,
  llm_provider: llmProviderSchema.nullable(),
  preview: z.string(),
  fingerprint: z.string(),
  source: z.string(),
  seen_at: z.string(),
  ingested_at: z.string(),
})
export type StolenCredential = z.infer<typeof stolenCredentialSchema>

export const STOLEN_ADVICE =
  'The machine that it was taken from may still be infected: clean it before issuing a new one.'

/** The imported machine credentials at or under the domains, most severe first. */
export async function findStolenCredentials(
  env: Env<'CORPUS'>,
  domains: string[],
  isWanted: (finding: StolenCredential) => boolean = () => true,
): Promise<{ coverage: Coverage; findings: StolenCredential[] }> {
  const reading = requireAnswer(await findMachineCredentials(env, domains))
  const findings = reading.value.map(toFinding).filter(isWanted).sort(bySeverity)
  return { coverage: assess({ restsOn: [reading], flagged: findings.length > 0 }), findings }
}

function toFinding(record: MachineCredential): StolenCredential {
  const { type, description, severity, llmProvider, preview } = describeType(record.type)
  return {
    domain: record.asked,
    host: record.domain,
    type,
    description,
    severity,
    llm_provider: llmProvider,
    preview: record.preview ?? preview,
    fingerprint: record.fingerprint,
    source: record.source,
    seen_at: record.seenAt,
    ingested_at: record.ingestedAt,
  }
}
