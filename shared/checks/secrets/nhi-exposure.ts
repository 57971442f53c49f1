import * as z from 'zod'
import { usd } from '../../platform/money.ts'
import { defineCheck } from '../check.ts'
import { BY_DOMAIN } from '../finding.ts'
import { domainsInput, summarise, summaryShape } from './findings.ts'
import {
  findStolenCredentials,
  listCredentialFindings,
  STOLEN_ADVICE,
  stolenCredentialSchema,
} from './stolen-credentials.ts'

const advice = {
  found: STOLEN_ADVICE,
  clean: 'No machine credential of these domains is in the imported stealer logs.',
}

export const nhiExposure = defineCheck({
  name: 'nhi-exposure',
  family: 'secrets',
  summary: "Finds a domain's API keys and service tokens in stealer logs.",
  description:
    'It reads the machine credentials that the operator has imported, subdomains included. Only the type and fingerprint of a credential are held.',
  price: usd(0.4),
  input: domainsInput(10),
  output: z.object({ ...summaryShape, findings: z.array(stolenCredentialSchema) }),
  example: { domain: 'example.com' },
  sources: { essential: ['machine_credentials'] },
  failures: [500],
  findings: ({ findings }) => listCredentialFindings(findings, advice.found),
  watch: BY_DOMAIN,
  async run({ domains }, { env }) {
    const { coverage, findings } = await findStolenCredentials(env, domains)
    return { ...coverage, data: { ...summarise(domains, findings, coverage.degraded, advice), findings } }
  },
})
