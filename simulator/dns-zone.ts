import packet from 'dns-packet'
import { cast } from './cast.ts'
import { LOGGED_LOOKALIKE, lookalikes } from './lookalikes.ts'

/**
 * Each name's addresses, or how the resolver fails on it. `*.suffix` stands for every name under that suffix that is
 * not listed. A function is called for each query.
 */
export type Zone = Map<string, ZoneEntry | (() => ZoneEntry)>
export type ZoneEntry = string[] | 'servfail' | 'refused'

const CODES = { servfail: 2, absent: 3, refused: 5 }

export function createZone(): Zone {
  return new Map([
    [cast.exposedDomain, ['192.0.2.10']],
    [lookalikes.phishing, ['198.51.100.61']],
    [lookalikes.staged, ['198.51.100.62']],
    [lookalikes.parked, ['198.51.100.63']],
    [LOGGED_LOOKALIKE.host, ['198.51.100.64']],
    ['*.ws', ['192.0.2.99']],
  ])
}

export function queryZone(zone: Zone, name: string, type: string): { code: number; addresses: string[] } {
  const found = zone.get(name) ?? zone.get(name.replace(/^[^.]+/, '*')) ?? 'absent'
  const entry = typeof found === 'function' ? found() : found
  if (typeof entry === 'string') return { code: CODES[entry], addresses: [] }
  return { code: 0, addresses: entry.filter((address) => (address.includes(':') ? 'AAAA' : 'A') === type) }
}

/** The reply to a query in wire format. */
export function answerQuery(zone: Zone, { id, questions = [] }: packet.Packet): packet.Packet {
  const { name = '', type = 'A' } = questions[0] ?? {}
  const { code, addresses } = queryZone(zone, name, type)
  const answers = addresses.map((data): packet.Answer => ({ name, type: type === 'A' ? 'A' : 'AAAA', ttl: 300, data }))
  return { type: 'response', id, flags: packet.RECURSION_AVAILABLE | code, questions, answers }
}
