import * as z from 'zod'
import { severitySchema } from '../../platform/severity.ts'

export const findingSchema = z.object({
  type: z.enum([
    'corpus_hit',
    'young_domain',
    'typosquat',
    'registry_deleted',
    'registry_deprecated',
    'malicious_package',
    'vulnerable_package',
    'hidden_instructions',
    'invisible_characters',
  ]),
  severity: severitySchema,
  detail: z.string(),
})
export type Finding = z.infer<typeof findingSchema>
