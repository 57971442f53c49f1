import * as z from 'zod'
import { findRelatedIndicators, type RelatedPage, type Relation } from '../../corpus/indicators/attribution.ts'
import { guardIndicator } from '../../corpus/indicators/guard.ts'
import type { IndicatorHit } from '../../corpus/indicators/hit.ts'
import { isPersonal } from '../../corpus/indicators/keys.ts'
import { doubtHidden, MATCHED_ON, matchOneUnwrapped } from '../../corpus/indicators/links.ts'
import { indicatorField } from '../../identifiers/fields.ts'
import { type Indicator, parseIndicator } from '../../identifiers/indicator.ts'
import { attempt } from '../../identifiers/invalid.ts'
import { unwrap } from '../../identifiers/link-wrappers.ts'
import { getUrlHost } from '../../identifiers/url.ts'
import type { Env } from '../../platform/env.ts'
import { joinLists } from '../../platform/lists.ts'
import { usd } from '../../platform/money.ts'
import { assessEach, requireAnswer } from '../../verdicts/coverage.ts'
import { valueOrNull } from '../../verdicts/reading.ts'
import { defineCheck } from '../check.ts'
import { describeWrapping, wrappingShape } from '../wrapping.ts'

const PAGE = 50

const pivotKind = z.enum(['malware', 'threat_actor', 'host'])

interface Pivot {
  on: z.infer<typeof pivotKind>
  value: string
  relation: Relation
}

export const iocPivot = defineCheck({
  name: 'ioc-pivot',
  family: 'intel',
  summary: 'Finds the indicators that share a malware family, an actor or a host with a listed one.',
  description: `It pivots on the first of those three that leads anywhere, and gives ${PAGE} indicators a call, newest first.`,
  price: usd(0.2),
  input: z.object({
    ioc: indicatorField,
    cursor: z
      .string()
      .regex(/^(malware|threat_actor|host)-\d{1,15}$/, 'must be the next_cursor of an earlier answer')
      .nullish()
      .describe('The `next_cursor` of the page before. Each page is a call.'),
  }),
  output: z.object({
    ioc_value: z.string(),
    ...wrappingShape,
    matched: z.boolean().nullable(),
    matched_on: z.enum(MATCHED_ON).optional(),
    reference: z.string().nullable().optional(),
    pivot_on: pivotKind.nullable(),
    pivot_value: z.string().nullable(),
    related_count: z.int().describe('Those in `related`.'),
    related_total: z.int(),
    truncated: z.boolean(),
    next_cursor: z.string().nullable().describe('Null on the last page.'),
    related: z.array(
      z.object({
        ioc_value: z.string(),
        ioc_type: z.string(),
        source: z.string(),
        malware: z.string().nullable(),
        last_seen: z.string(),
        reference: z.string().nullable(),
      }),
    ),
  }),
  example: { ioc: 'bad.example' },
  sources: { essential: ['indicators'] },
  failures: [500],
  longestList: PAGE,
  async run({ ioc, cursor }, { env }) {
    const subject = unwrap(ioc)
    const reading = doubtHidden(await matchOneUnwrapped(env, subject), subject)
    const hit = valueOrNull(reading)
    const { pivot, page } = hit ? await followPivots(env, hit, cursor) : {}
    const coverage = assessEach({ restsOn: [reading], flagged: hit !== null })
    return {
      ...coverage,
      // The first page has raised the event.
      silent: Boolean(cursor),
      data: {
        ioc_value: subject.value,
        ...describeWrapping(subject),
        matched: coverage.flagged || (coverage.degraded ? null : false),
        ...(hit && { matched_on: hit.matchedOn, reference: hit.reference }),
        pivot_on: pivot?.on ?? null,
        pivot_value: pivot?.value ?? null,
        related_count: page?.hits.length ?? 0,
        related_total: page?.total ?? 0,
        truncated: Boolean(page?.next),
        next_cursor: page?.next ? `${pivot?.on}-${page.next}` : null,
        related: joinLists([page?.hits ?? []], ({ value, type, source, malware, lastSeen, reference }) => ({
          ioc_value: value,
          ioc_type: type,
          source,
          malware,
          last_seen: lastSeen,
          reference,
        })),
      },
    }
  },
})

function listPivots(hit: IndicatorHit): Pivot[] {
  const { malware, actor } = hit
  const host = getOwnHost(hit)
  const pivots: Pivot[] = []
  if (malware) pivots.push({ on: 'malware', value: malware, relation: { malware } })
  if (actor) pivots.push({ on: 'threat_actor', value: actor, relation: { actor } })
  if (host) pivots.push({ on: 'host', value: host.value, relation: { host } })
  return pivots
}

/** A cursor holds on to its pivot, so that a later page never turns to another. */
async function followPivots(
  env: Env<'CORPUS'>,
  hit: IndicatorHit,
  cursor?: string | null,
): Promise<{ pivot?: Pivot; page?: RelatedPage }> {
  const [on, before] = cursor?.split('-') ?? []
  const pivots = listPivots(hit).filter((pivot) => !on || pivot.on === on)
  const wanted = {
    limit: PAGE,
    except: isPersonal(hit.type) ? '' : hit.value,
    before: before ? Number(before) : undefined,
  }
  for (const pivot of pivots) {
    const page = requireAnswer(await findRelatedIndicators(env, pivot.relation, wanted)).value
    if (page.hits.length > 0) return { pivot, page }
  }
  // Being alone on one's host is no attribution.
  return { pivot: pivots.find((pivot) => pivot.on !== 'host') }
}

/** Null for a shared host, on which two URLs have nothing to do with each other. */
function getOwnHost({ type, value }: IndicatorHit): Indicator | null {
  if (type === 'url') return attempt((host) => guardIndicator(parseIndicator(host)), getUrlHost(value))
  return type === 'domain' || type === 'ip' || type === 'cidr' ? { type, value } : null
}
