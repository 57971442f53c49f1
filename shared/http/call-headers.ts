import * as z from 'zod'
import { createReader } from './parameters.ts'

/** The headers that any paid call takes. The reference describes them from here. */
export const callHeaders = z.object({
  'Cache-Control': z
    .string()
    .optional()
    .describe('`no-cache` asks the providers again instead of taking a cached verdict.'),
})

export const billedCallHeaders = z.object({
  'Idempotency-Key': z
    .string()
    .max(255)
    .optional()
    .describe('For 24 hours, the same key and request give the same answer and one charge.'),
  ...callHeaders.shape,
})

export const readCallHeaders = createReader('header', callHeaders)
export const readBilledCallHeaders = createReader('header', billedCallHeaders)

/** Whether the caller asked for a new lookup instead of a cached verdict. */
export function wantsRefresh(headers: z.output<typeof callHeaders>): boolean {
  return /\bno-cache\b/i.test(headers['Cache-Control'] ?? '')
}
