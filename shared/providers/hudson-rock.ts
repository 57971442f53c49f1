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
const count = z.union([
  z.int().min(0),
  z
    .string()
    .regex(/^\d{1,15}$/)
    .transform(Number),
])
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
  total_corporate_services: count.catch(0),
  total_user_services: count.catch(0),
})

/** Every reply may have a message, so only its words tell an excuse from a result. */
const EXCUSE = /\b(error|failed|invalid|limit|too many|timed? ?out|try again|unavailable)\b/i
const message = z.string().catch('')

const emailReply = z
  .object({
    message,
    stealers: z.array(infection),
    total_corporate_services: count.catch(0),
    total_user_services: count.catch(0),
  })
  .refine(
    (reply) =>
      reply.stealers.length > 0 ||
      (reply.total_corporate_services + reply.total_user_services === 0 && !EXCUSE.test(reply.message)),
  )

// `totalStealers` is the size of their whole database, and says nothing of the domain.
const domainReply = z
  .object({ message, total: count, employees: count.nullable().catch(null), last_employee_compromised: lastSeen })
  // Only a miss may leave out how many were staff.
  .refine(({ message, total, employees }) => (total > 0 ? employees !== null : !EXCUSE.test(message)))
  .transform(({ total, employees, last_employee_compromised }) => ({
    total,
    employees: employees ?? 0,
    last_employee_compromised,
  }))
export type DomainInfections = z.infer<typeof domainReply>

export async function getEmailInfections(context: ProviderContext, email: string): Promise<Reading<Infection[]>> {
  const url = `${BASE}/search-by-email?email=${encodeURIComponent(email)}`
  return mapReading(await requestJson(context, { source: 'hudsonrock', url }, emailReply), (reply) => reply.stealers)
}

export function getDomainInfections(context: ProviderContext, domain: string): Promise<Reading<DomainInfections>> {
  const url = `${BASE}/search-by-domain?domain=${encodeURIComponent(domain)}`
  return requestJson(context, { source: 'hudsonrock', url }, domainReply)
}
