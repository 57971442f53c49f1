import { answered, type Reading, unanswered } from '../../verdicts/reading.ts'

export type RecordType = 'A' | 'AAAA'

export interface DnsAnswer {
  /** A name can exist without having an address of the type asked for. */
  outcome: 'exists' | 'absent' | 'servfail'
  addresses: string[]
}

export interface Resolver {
  /** How many queries it should have in flight. */
  lanes: number
  /** Never throws, and never waits past the resolver's deadline. */
  resolve(name: string, type: RecordType): Promise<Reading<DnsAnswer>>
}

/** By response code (RFC 1035, section 4.1.1). Any other code, such as REFUSED, says nothing about the name. */
const OUTCOMES: Record<number, DnsAnswer['outcome']> = { 0: 'exists', 2: 'servfail', 3: 'absent' }

export function toDnsAnswer(code: number, addresses: string[]): Reading<DnsAnswer> {
  const outcome = OUTCOMES[code]
  return outcome
    ? answered('dns', { outcome, addresses: outcome === 'exists' ? addresses : [] })
    : unanswered('dns', 'failed', `answered with response code ${code}`)
}
