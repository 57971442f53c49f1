import * as z from 'zod'
import { mapReading, type Reading } from '../verdicts/reading.ts'
import type { Breach } from './breach.ts'
import { type ProviderContext, requestJson } from './provider.ts'

const BASE = 'https://haveibeenpwned.com/api/v3'

const breachReply = z.object({
  Name: z.string(),
  Domain: z.string().nullish(),
  BreachDate: z.string(),
  DataClasses: z.array(z.string()),
  IsVerified: z.boolean(),
  PwnCount: z.number().default(0),
  IsFabricated: z.boolean().default(false),
  IsSpamList: z.boolean().default(false),
})

export interface SiteBreach extends Breach {
  accounts: number
}

function toBreach(reply: z.infer<typeof breachReply>): Breach {
  return {
    name: reply.Name,
    domain: reply.Domain ?? '',
    breach_date: reply.BreachDate,
    data_classes: reply.DataClasses,
    is_verified: reply.IsVerified,
  }
}

export async function getHibpBreaches(context: ProviderContext, email: string): Promise<Reading<Breach[]>> {
  const url = `${BASE}/breachedaccount/${encodeURIComponent(email)}?truncateResponse=false`
  const headers = { 'hibp-api-key': context.settings.HIBP_API_KEY ?? '' }
  // HIBP's miss is a 404 without a body. One with a body comes from something in front of it.
  const miss = { notFound: [], notFoundBody: z.null() }
  const reading = await requestJson(context, { source: 'hibp', url, headers }, z.array(breachReply), miss)
  return mapReading(reading, (breaches) => breaches.map(toBreach))
}

/** Breaches of the site itself, not of its staff. Fabricated ones and spam lists say nothing about the site. */
export async function getSiteBreaches(context: ProviderContext, domain: string): Promise<Reading<SiteBreach[]>> {
  const url = `${BASE}/breaches?domain=${encodeURIComponent(domain)}`
  return mapReading(await requestJson(context, { source: 'hibp-catalogue', url }, z.array(breachReply)), (breaches) =>
    breaches
      .filter((breach) => breach.Domain?.toLowerCase() === domain && !breach.IsFabricated && !breach.IsSpamList)
      .map((breach) => ({ ...toBreach(breach), accounts: breach.PwnCount })),
  )
}
