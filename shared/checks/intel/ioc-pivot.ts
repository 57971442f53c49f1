import * as z from 'zod'
import { findRelatedIndicators } from '../../corpus/indicators/attribution.ts'
import { guardIndicator } from '../../corpus/indicators/guard.ts'
import type { IndicatorHit } from '../../corpus/indicators/hit.ts'
import { isPersonal } from '../../corpus/indicators/keys.ts'
import { findIndicatorsUnder, matchIndicator } from '../../corpus/indicators/match.ts'
import { type Indicator, indicatorField, parseIndicator } from '../../identifiers/indicator.ts'
import { attempt } from '../../identifiers/invalid.ts'
import { getUrlHost } from '../../identifiers/url.ts'
import type { Env } from '../../platform/env.ts'
import { type Counted, getTotal, joinLists, withTotal } from '../../platform/lists.ts'
import { usd } from '../../platform/money.ts'
import { assessEach, requireAnswer } from '../../verdicts/coverage.ts'
import { mapReading, type Reading, valueOrNull } from '../../verdicts/reading.ts'
import { defineCheck } from '../check.ts'

const MAX_RELATED = 50
/** One more, for the indicator itself. */
const FETCHED = MAX_RELATED + 1

const pivotKind = z.enum(['malware', 'threat_actor', 'host'])

interface Pivot {
  on: z.infer<typeof pivotKind>
  value: string
  find(): Promise<Reading<Counted<IndicatorHit>>>
}

export const iocPivot = defineCheck({
  name: 'ioc-pivot',
  family: 'intel',
  summary: 'Finds the indicators that share a malware family, an actor or a host with a listed one.',
  description: `It pivots on the first of those three that leads anywhere, and gives up to ${MAX_RELATED} indicators.`,
  price: usd(0.2),
  input: z.object({ ioc: indicatorField }),
  output: z.object({
    ioc_value: z.string(),
    matched: z.boolean().nullable(),
    pivot_on: pivotKind.nullable(),
    pivot_value: z.string().nullable(),
    related_count: z.int().describe('Those in `related`.'),
    related_total: z.int(),
    truncated: z.boolean(),
    related: z.array(
      z.object({
        ioc_value: z.string(),
        ioc_type: z.string(),
        source: z.string(),
        malware: z.string().nullable(),
        last_seen: z.string(),
      }),
    ),
  }),
  example: { ioc: 'bad.example' },
  sources: { essential: ['indicators'] },
  failures: [500],
  longestList: MAX_RELATED,
  async run({ ioc }, { env }) {
    const reading = await matchIndicator(env, ioc)
    const hit = valueOrNull(reading)
    const { pivot, related } = hit ? await followPivots(hit, listPivots(env, hit)) : { related: [] }
    const coverage = assessEach({ restsOn: [reading], flagged: hit !== null })
    return {
      ...coverage,
      data: {
        ioc_value: ioc.value,
        matched: coverage.flagged || (coverage.degraded ? null : false),
        pivot_on: pivot?.on ?? null,
        pivot_value: pivot?.value ?? null,
        related_count: Math.min(related.length, MAX_RELATED),
        related_total: getTotal(related),
        truncated: getTotal(related) > MAX_RELATED,
        related: joinLists([related], ({ value, type, source, malware, lastSeen }) => ({
          ioc_value: value,
          ioc_type: type,
          source,
          malware,
          last_seen: lastSeen,
        })),
      },
    }
  },
})

function listPivots(env: Env<'CORPUS'>, hit: IndicatorHit): Pivot[] {
  const { malware, actor } = hit
  const host = getOwnHost(hit)
  const pivots: Pivot[] = []
  if (malware)
    pivots.push({ on: 'malware', value: malware, find: () => findRelatedIndicators(env, 'malware', malware, FETCHED) })
  if (actor)
    pivots.push({ on: 'threat_actor', value: actor, find: () => findRelatedIndicators(env, 'actor', actor, FETCHED) })
  if (host) {
    const find = async () =>
      mapReading(await findIndicatorsUnder(env, [host], FETCHED, { onlyShareable: true }), (lists) =>
        joinLists(lists, (one) => one),
      )
    pivots.push({ on: 'host', value: host.value, find })
  }
  return pivots
}

async function followPivots(hit: IndicatorHit, pivots: Pivot[]): Promise<{ pivot?: Pivot; related: IndicatorHit[] }> {
  for (const pivot of pivots) {
    const found = requireAnswer(await pivot.find()).value
    const related = found.filter(({ value }) => value !== hit.value)
    // Every pivot leads back to the indicator itself, unless that is restricted or kept only as a hash.
    const total = found.total - (isPersonal(hit.type) || hit.restricted ? 0 : 1)
    if (related.length > 0) return { pivot, related: withTotal(related, total) }
  }
  // Being alone on one's host is no attribution.
  return { pivot: pivots.find(({ on }) => on !== 'host'), related: [] }
}

/** Null for a shared host, on which two URLs have nothing to do with each other. */
function getOwnHost({ type, value }: IndicatorHit): Indicator | null {
  if (type === 'url') return attempt((host) => guardIndicator(parseIndicator(host)), getUrlHost(value))
  return type === 'domain' || type === 'ip' || type === 'cidr' ? { type, value } : null
}
