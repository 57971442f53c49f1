import * as z from 'zod'
import type { Check } from '../../checks/check.ts'

export interface Bazaar {
  info: { input: { type: 'http'; method: 'POST'; bodyType: 'json'; body: unknown } }
  /** A JSON Schema of `info`. */
  schema: object
}

const described = new Map<Check, Bazaar>()

/** The discovery extension, from which facilitators list a route. It travels in headers, so it leaves the output out. */
export function getBazaar(check: Check): Bazaar {
  const bazaar = described.get(check) ?? describe(check)
  described.set(check, bazaar)
  return bazaar
}

function describe(check: Check): Bazaar {
  const input = z.strictObject({
    type: z.literal('http'),
    method: z.enum(['POST']),
    bodyType: z.enum(['json']),
    body: check.input,
  })
  return {
    info: { input: { type: 'http', method: 'POST', bodyType: 'json', body: check.example } },
    schema: z.toJSONSchema(z.object({ input }), { io: 'input' }),
  }
}
