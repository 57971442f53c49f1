import { createRandom, type Random } from '../random.ts'

/** What the soak tells the Workers, which ask the simulator for it. */
export interface Weather {
  seed: string
  /** The share of storage calls that fail. */
  faultRate: number
  /** Added to the clock by which the tills count their holds, so that those lapse without a wait. */
  clockAheadMs: number
}

export const WEATHER_HOST = 'weather.example'
const ASK_EVERY_MS = 250

let current: Weather & { random: Random } = { seed: '', faultRate: 0, clockAheadMs: 0, random: createRandom('') }
let askedAt = 0

export const getWeather = () => current

export async function refreshWeather(env: { EGRESS_URL: string }) {
  if (Date.now() - askedAt < ASK_EVERY_MS) return current
  const told: Weather = await (await fetch(`${env.EGRESS_URL}/${WEATHER_HOST}/`)).json()
  // Only now, or calls made meanwhile would meet the faults of a storm that is over.
  askedAt = Date.now()
  current = { ...told, random: told.seed === current.seed ? current.random : createRandom(told.seed) }
  return current
}

/** The soak reads these lines from the service's log. */
export function tell(line: object): void {
  console.log(JSON.stringify({ event: 'soak', ...line }))
}
