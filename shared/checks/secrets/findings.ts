import * as z from 'zod'
import { LLM_PROVIDERS } from '../../secrets/rule.ts'
import { type Severity, severitySchema } from '../../verdicts/severity.ts'

/** What every finding of a secret says about its type. */
export const secretTypeShape = { type: z.string(), description: z.string(), severity: severitySchema }

export const llmProviderSchema = z.enum(LLM_PROVIDERS)

export const ROTATE = 'Revoke and replace each credential, most severe first, then check its logs for use by others.'

/** Null when nothing was found, and `UNKNOWN` when that is not established. */
export const highestSeveritySchema = z.union([severitySchema, z.literal('UNKNOWN')]).nullable()
export type HighestSeverity = Severity | 'UNKNOWN' | null
