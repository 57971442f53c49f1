import * as z from 'zod'
import { parseTimestamp, toIso } from '../platform/time.ts'
import { mapReading, type Reading } from '../verdicts/reading.ts'
import { type ProviderContext, requestJson } from './provider.ts'

const BASE = 'https://cavalier.hudsonrock.com/api/json/v2/osint-tools'

/** Unknown values arrive as the string "Not Found", whatever the member's type. */
const text = z
  .string()
  .nullish()
  .transform((value) => (!value || value === 'Not Found' ? '' : value))
const count = z.int().catch(0)
/** A date in 1970 means never. */
const lastSeen = text.transform((value) => {
  const epochMs = parseTimestamp(value)
  return epochMs && !value.startsWith('1970') ? toIso(epochMs) : null
})

export const infectionSchema = z.object({
  date_compromised: z.string(),
  computer_name: z.string(),
  operating_system: z.string(),
  malware_path: z.string(),
  total_corporate_services: z.int(),
  total_user_services: z.int(),
})
export type Infection = z.infer<typeof infectionSchema>

// Members that are not listed, masked passwords and logins among them, are dropped here.
const infection = z.object({
  date_compromised: text,
  computer_name: text,
  operating_system: text,
  malware_path: text,
  total_corporate_services: count,
  total_user_services: count,
})

const emailReply = z.object({ stealers: z.array(infection) })

// `totalStealers` is the size of their whole database, and says nothing of the domain.
const domainReply = z.object({
  total: z.int(),
  employees: count,
  last_employee_compromised: lastSeen,
})
export type DomainInfections = z.infer<typeof domainReply>

export async function getEmailInfections(context: ProviderContext, email: string): Promise<Reading<Infection[]>> {
  const url = `${BASE}/search-by-email?email=${encodeURIComponent(email)}`
  return mapReading(await requestJson(context, { source: 'hudsonrock', url }, emailReply), (reply) => reply.stealers)
}

export function getDomainInfections(context: ProviderContext, domain: string): Promise<Reading<DomainInfections>> {
  const url = `${BASE}/search-by-domain?domain=${encodeURIComponent(domain)}`
  return requestJson(context, { source: 'hudsonrock', url }, domainReply)
}
