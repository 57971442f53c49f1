import { Buffer } from 'node:buffer'
import * as z from 'zod'
import { parseTimestamp, toIso } from '../platform/time.ts'
import { mapReading, type Reading } from '../verdicts/reading.ts'
import { type ProviderContext, requestJson } from './provider.ts'

const lookupReply = z.object({
  valid: z.boolean(),
  sim_swap: z
    .object({
      last_sim_swap: z
        .object({
          last_sim_swap_date: z.string().nullish(),
          swapped_period: z.string().nullish(),
          swapped_in_period: z.boolean().nullish(),
        })
        .nullish(),
      carrier_name: z.string().nullish(),
      error_code: z.number().nullish(),
    })
    .nullish(),
})

export type CarrierReport =
  | { known: true; swapped: boolean; swappedAt: string | null; period: string | null; carrier: string | null }
  /** `why` is a sentence for the caller. Where it is `permanent`, asking again would change nothing. */
  | { known: false; why: string; permanent: boolean }

const SILENCES: Record<number, string> = {
  60606: "SIM swap lookups are not enabled on this deployment's Twilio account.",
  60607: "SIM swap data is not available for this number's country.",
  60614: 'This number must be looked up in another Twilio region.',
}

export async function getCarrierReport(context: ProviderContext, phone: string): Promise<Reading<CarrierReport>> {
  const { TWILIO_ACCOUNT_SID, TWILIO_AUTH_TOKEN } = context.settings
  const url = `https://lookups.twilio.com/v2/PhoneNumbers/${encodeURIComponent(phone)}?Fields=sim_swap`
  const authorization = `Basic ${Buffer.from(`${TWILIO_ACCOUNT_SID}:${TWILIO_AUTH_TOKEN}`).toString('base64')}`
  return mapReading(
    await requestJson(context, { source: 'twilio', url, headers: { authorization } }, lookupReply),
    toReport,
  )
}

function toReport({ valid, sim_swap: swap }: z.infer<typeof lookupReply>): CarrierReport {
  if (!valid) return { known: false, why: 'phone is not a valid number in its country.', permanent: true }
  const last = swap?.last_sim_swap
  if (swap?.error_code || typeof last?.swapped_in_period !== 'boolean') {
    const lasting = SILENCES[swap?.error_code ?? 0]
    return { known: false, why: lasting ?? 'the carrier returned no swap data.', permanent: lasting !== undefined }
  }
  const swappedAt = parseTimestamp(last.last_sim_swap_date)
  return {
    known: true,
    swapped: last.swapped_in_period,
    swappedAt: swappedAt === null ? null : toIso(swappedAt).replace('.000Z', 'Z'),
    period: last.swapped_period ?? null,
    carrier: swap?.carrier_name ?? null,
  }
}
