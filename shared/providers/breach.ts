import * as z from 'zod'

/** A breach, from whichever provider. */
export const breachSchema = z.object({
  name: z.string(),
  domain: z.string(),
  breach_date: z.string(),
  data_classes: z.array(z.string()),
  is_verified: z.boolean(),
})
export type Breach = z.infer<typeof breachSchema>
