import * as z from 'zod'
import { LLM_PROVIDERS } from '../../engines/secrets/rule.ts'
import { usd } from '../../platform/money.ts'
import { defineCheck } from '../check.ts'
import { BY_DOMAIN } from '../finding.ts'
import { domainsInput, llmProviderSchema, summarise, summaryShape } from './findings.ts'
import {
  findStolenCredentials,
  listCredentialFindings,
  STOLEN_ADVICE,
  stolenCredentialSchema,
} from './stolen-credentials.ts'

const advice = {
  found: `Look for unexpected usage on the provider's bill. ${STOLEN_ADVICE}`,
  clean: 'No LLM provider key of these domains is in the imported stealer logs.',
}

export const llmCredentialExposure = defineCheck({
  name: 'llm-credential-exposure',
  family: 'secrets',
  summary: "Finds a domain's keys for 14 LLM providers in stealer logs.",
  description: `The part of nhi-exposure that concerns these providers: ${LLM_PROVIDERS.join(', ')}.`,
  price: usd(0.4),
  input: domainsInput(10),
  output: z.object({
    ...summaryShape,
    providers_affected: z.array(llmProviderSchema),
    findings: z.array(stolenCredentialSchema),
  }),
  example: { domain: 'example.com' },
  sources: { essential: ['machine_credentials'] },
  failures: [500],
  findings: ({ findings }) => listCredentialFindings(findings, advice.found),
  watch: BY_DOMAIN,
  async run({ domains }, { env }) {
    // An `llm_api_key` is of DeepSeek or of Qwen, and nothing in it says which.
    const { coverage, findings, types } = await findStolenCredentials(
      env,
      domains,
      ({ llmProvider, type }) => llmProvider !== null || type === 'llm_api_key',
    )
    const providers_affected = LLM_PROVIDERS.filter((name) => types.some(({ llmProvider }) => llmProvider === name))
    return {
      ...coverage,
      data: { ...summarise(domains, findings, coverage.degraded, advice), providers_affected, findings },
    }
  },
})
