import * as z from 'zod'
import { type Reading, unanswered } from '../verdicts/reading.ts'
import type { Breach } from './breach.ts'
import { type ProviderContext, parseJsonReply } from './provider.ts'

const source = 'xposedornot'

const detail = z.object({
  name: z.string(),
  breach_date: z.string().nullish(),
  exposed_data: z.array(z.string()).nullish(),
  company: z.object({ name: z.string().nullish() }).nullish(),
  security: z.object({ is_verified: z.union([z.boolean(), z.string()]).nullish() }).nullish(),
})

const foundReply = z.object({ breaches: z.array(z.array(z.string())), breach_details: z.array(detail).nullish() })
/** Clean only under a 200. The same words come with `status: "failed"` when the server hit an exception. */
const cleanReply = z.object({
  Error: z.literal('Not found'),
  status: z
    .string()
    .refine((status) => status !== 'failed')
    .optional(),
})
const withheldReply = z.object({ Error: z.literal('No breaches found') })

export async function getXposedBreaches(context: ProviderContext, email: string): Promise<Reading<Breach[]>> {
  const url = `https://api.xposedornot.com/v1/check-email/${encodeURIComponent(email)}?details=true`
  const reply = await context.egress.request({ source, url, headers: { accept: 'application/json' } })
  if (parseJsonReply(reply, withheldReply, { statuses: [404] }).ok) {
    return unanswered(source, 'failed', 'withholds this address, whose owner may have opted out', { permanent: true })
  }
  const reading = parseJsonReply(reply, z.union([foundReply, cleanReply]))
  if (!reading.ok) return reading
  if ('Error' in reading.value) return { ...reading, value: [] }

  const details = new Map(reading.value.breach_details?.map((one) => [one.name, one]))
  const names = new Set(reading.value.breaches.flat().filter(Boolean))
  return { ...reading, value: [...names].map((name) => toBreach(details.get(name) ?? { name })) }
}

function toBreach({ name, breach_date, exposed_data, company, security }: z.infer<typeof detail>): Breach {
  return {
    name,
    // The company's "name" is its domain, or "Unknown".
    domain: company?.name?.includes('.') ? company.name.toLowerCase() : '',
    breach_date: toDate(breach_date ?? ''),
    data_classes: exposed_data?.map((kind) => kind.trim()).filter(Boolean) ?? [],
    is_verified: /^(true|yes)$/i.test(String(security?.is_verified)),
  }
}

/** The format is not documented. A bare year or month stands for its first day, and anything unreadable for no date. */
function toDate(text: string): string {
  const [, year, month = '01', day = '01'] = /^(\d{4})(?:-(\d\d)(?:-(\d\d))?)?(?:$|[T ])/.exec(text) ?? []
  if (year) return `${year}-${month}-${day}`
  const spelled = /[a-z]{3}.*\d{4}/i.test(text) ? Date.parse(`${text.replace(/ (GMT|UTC)$/, '')} UTC`) : Number.NaN
  return Number.isNaN(spelled) ? '' : new Date(spelled).toISOString().slice(0, 10)
}
