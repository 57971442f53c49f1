import * as z from 'zod'
import type { Reading } from '../verdicts/reading.ts'
import { type ProviderContext, requestJson } from './provider.ts'

const account = z.object({
  status: z.enum(['nonexist', 'uninit', 'active', 'frozen']),
  is_scam: z.boolean().nullish(),
  is_suspended: z.boolean().nullish(),
  is_wallet: z.boolean().nullish(),
  name: z.string().nullish(),
})
export type TonAccount = z.infer<typeof account>

/** `address` is in raw form. An account that was never used is an answer too, with the status `nonexist`. */
export function getTonAccount(context: ProviderContext, address: string): Promise<Reading<TonAccount>> {
  const { TONAPI_KEY } = context.settings
  const headers: Record<string, string> = TONAPI_KEY ? { authorization: `Bearer ${TONAPI_KEY}` } : {}
  return requestJson(context, { source: 'tonapi', url: `https://tonapi.io/v2/accounts/${address}`, headers }, account)
}
