import type { IndicatorType } from '../../identifiers/indicator.ts'
import { DAY, toIso } from '../../platform/time.ts'
import { RESTRICTED_RANK } from '../tlp.ts'

/** A live indicator, with what its live sightings say together. */
export interface IndicatorHit {
  type: IndicatorType
  /** As listed: the range that holds an address, or the domain above a subdomain. */
  value: string
  /** The most confident source that may be named. */
  source: string
  sources: string[]
  malware: string | null
  actor: string | null
  /** Where the most confident source that says so reports it. */
  reference: string | null
  /** 0 to 100, decayed since it was last seen. */
  confidence: number
  firstSeen: string
  lastSeen: string
  /** How many sources list it. */
  hitCount: number
  /** Only TLP:AMBER or RED sightings list it, so its value is not for a caller who did not send it. */
  restricted: boolean
}

export interface HitRow {
  type: IndicatorType
  value: string
  sightings: string
}

/** Stands in an answer for a source or a value that its TLP marking withholds. */
export const RESTRICTED = 'restricted'

type Sighting = [string | null, string | null, string | null, number, number, number, string | null]

// In the fragments below, `i` is the indicator and `?1` the present time.
const LIVE_SIGHTINGS = 'FROM sightings WHERE indicator_id = i.id AND expires_at > ?1'

/** Of a row of `sightings`. A standing one is not written again at each sync that lists it. */
export const LAST_SEEN = `max(coalesce(last_seen, listed_at), iif(standing,
  coalesce((SELECT loaded_at FROM loads WHERE part = 'indicators' AND loads.source = sightings.source), 0), 0))`

export const IS_LIVE: string = `EXISTS (SELECT 1 ${LIVE_SIGHTINGS})`

/** Of a row of `sightings`: customers may be told what it says. */
export const IS_SHAREABLE: string = `tlp < ${RESTRICTED_RANK}`

/** A text of a sighting, or null where that is restricted. */
const shared = (column: string) => `iif(${IS_SHAREABLE}, ${column}, NULL)`

export const HIT_COLUMNS: string = `i.type, i.value, (
  SELECT json_group_array(json_array(${shared('source')}, ${shared('malware')}, ${shared('actor')}, confidence,
    coalesce(first_seen, listed_at), ${LAST_SEEN}, ${shared('reference')})) ${LIVE_SIGHTINGS}) AS sightings`

/** Days in which confidence halves. Addresses change hands quickly; a file or a wallet stays what it was. */
const HALF_LIVES: Partial<Record<IndicatorType, number>> = {
  ip: 30,
  url: 60,
  domain: 90,
  cidr: 180,
  email: 180,
  phone: 180,
}

export function toHit({ type, value, sightings }: HitRow): IndicatorHit {
  const all = (JSON.parse(sightings) as Sighting[])
    .map(([source, malware, actor, confidence, first, last, reference]) => ({
      source,
      malware,
      actor,
      first,
      last,
      reference,
      confidence: decay(type, confidence, last),
    }))
    .sort((a, b) => b.confidence - a.confidence)
  return {
    type,
    value,
    source: all.find(({ source }) => source)?.source ?? RESTRICTED,
    sources: [...new Set(all.map(({ source }) => source ?? RESTRICTED))],
    malware: all.find(({ malware }) => malware)?.malware ?? null,
    actor: all.find(({ actor }) => actor)?.actor ?? null,
    reference: all.find(({ reference }) => reference)?.reference ?? null,
    confidence: all[0]?.confidence ?? 0,
    firstSeen: toIso(Math.min(...all.map(({ first }) => first))),
    lastSeen: toIso(Math.max(...all.map(({ last }) => last))),
    hitCount: all.length,
    restricted: all.every(({ source }) => !source),
  }
}

function decay(type: IndicatorType, confidence: number, lastSeen: number): number {
  const days = Math.max(0, Math.floor((Date.now() - lastSeen) / DAY))
  return Math.ceil(confidence * 0.5 ** (days / (HALF_LIVES[type] ?? Number.POSITIVE_INFINITY)))
}
