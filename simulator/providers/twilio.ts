import { randomHex } from '../../shared/platform/vault.ts'
import { cast } from '../cast.ts'
import { defineProvider, type SimulatedProvider } from '../provider.ts'

const settings = { TWILIO_ACCOUNT_SID: `AC${randomHex(16)}`, TWILIO_AUTH_TOKEN: randomHex(16) }

const refuse = (status: number, code: number, message: string) => Response.json({ code, message, status }, { status })

/** It stays the same from one lookup to the next, as a real swap does. */
const SWAPPED_AT = new Date(Date.now() - 3 * 3_600_000).toISOString()

export const twilio: SimulatedProvider = defineProvider({
  source: 'twilio',
  prefixes: ['lookups.twilio.com/'],
  settings,
  handle(request) {
    const credentials = `Basic ${btoa(`${settings.TWILIO_ACCOUNT_SID}:${settings.TWILIO_AUTH_TOKEN}`)}`
    if (request.headers.get('authorization') !== credentials) return refuse(401, 20003, 'Authenticate')
    const { pathname, searchParams } = new URL(request.url)
    const phone = /^\/v2\/PhoneNumbers\/(.+)$/.exec(decodeURIComponent(pathname))?.[1]
    if (!phone) return refuse(404, 20404, 'The requested resource was not found')
    const wantsSwap = searchParams.get('Fields')?.split(',').includes('sim_swap')
    return Response.json({
      phone_number: phone,
      valid: true,
      validation_errors: null,
      sim_swap: wantsSwap ? getSwap(phone) : null,
    })
  },
})

function getSwap(phone: string) {
  if (phone === cast.silentPhone) return { last_sim_swap: null, carrier_name: null, error_code: 60620 }
  const swapped = phone === cast.swappedPhone
  const date = swapped ? SWAPPED_AT : null
  return {
    last_sim_swap: { last_sim_swap_date: date, swapped_period: 'PT24H', swapped_in_period: swapped },
    carrier_name: 'Example Mobile',
    mobile_country_code: '310',
    mobile_network_code: '999',
    error_code: null,
  }
}
