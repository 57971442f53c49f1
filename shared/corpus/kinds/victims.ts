import { getDomainAncestry } from '../../identifiers/domain.ts'
import type { Env } from '../../platform/env.ts'
import { toIso } from '../../platform/time.ts'
import { getPresence } from '../../verdicts/presence.ts'
import { mapReading, type Reading, valueOrNull } from '../../verdicts/reading.ts'
import { bindRows } from '../bulk.ts'
import { readPart } from '../corpus.ts'
import { getHostKey, toDomain } from '../indicators/keys.ts'
import type { CorpusRecord } from '../records.ts'
import { mergeTime } from '../rows.ts'
import { toSpans, underDomains } from './by-domain.ts'
import type { Store } from './kind.ts'
import { findPossibleVictims, type PossibleMatch } from './victim-posts.ts'

const ADD = `INSERT INTO victims (host_key, group_name, discovered, source)
  SELECT value ->> 0, value ->> 1, value ->> 2, ?2 FROM json_each(?1) WHERE true
  ON CONFLICT DO UPDATE SET ${mergeTime('discovered', 'min')} WHERE excluded.discovered < discovered`

export const victimStore: Store<CorpusRecord<'victim'>> = {
  part: 'victims',
  table: 'victims',
  write(env, records, { source }) {
    const rows = records.map(({ domain, group, discovered }) => [getHostKey(domain), group, discovered])
    return bindRows(env, ADD, rows, source)
  },
}

export interface Victim {
  /** Which of the domains asked for it concerns. */
  asked: string
  domain: string
  group: string
  discovered: string
  source: string
}

const FIND = `SELECT span.key AS span, host_key, group_name, discovered, source FROM ${underDomains('victims')}
  UNION ALL
  SELECT parent.value ->> 0, host_key, group_name, discovered, source
  FROM json_each(?2) parent CROSS JOIN victims ON host_key = parent.value ->> 1
  ORDER BY discovered`

/** Leak-site listings of each domain, of its subdomains and of its parents, the earliest first. */
export async function findVictims(env: Env<'CORPUS'>, domains: string[]): Promise<Reading<Victim[]>> {
  const parents = domains.flatMap((domain, index) =>
    getDomainAncestry(domain)
      .slice(1)
      .map((parent) => [index, getHostKey(parent)]),
  )
  const query = env.CORPUS.prepare(FIND).bind(toSpans(domains), JSON.stringify(parents))
  type Row = { span: number; host_key: string; group_name: string; discovered: number; source: string }
  return mapReading(await readPart<Row>(env, 'victims', query), (rows) =>
    rows.map((row) => ({
      asked: domains[row.span] ?? '',
      domain: toDomain(row.host_key),
      group: row.group_name,
      discovered: toIso(row.discovered),
      source: row.source,
    })),
  )
}

export interface Listings {
  victims: Victim[]
  possibleMatches: PossibleMatch[]
}

/** All that the leak sites say of each domain, in the order asked: by the domain itself, and by its name. */
export async function findListings(env: Env<'CORPUS'>, domains: string[]): Promise<Reading<Listings[]>> {
  const [located, named] = await Promise.all([findVictims(env, domains), findPossibleVictims(env, domains)])
  if (!named.ok) return named
  return mapReading(located, (victims) => {
    const byDomain = Map.groupBy(victims, ({ asked }) => asked)
    return domains.map((domain, index) => ({
      victims: byDomain.get(domain) ?? [],
      possibleMatches: named.value[index] ?? [],
    }))
  })
}

/** For one domain. Null where the list could not say, and where only a name matched. */
export function isListed(reading: Reading<Listings[]>): boolean | null {
  const presence = getPresence(reading, ([found]) => Boolean(found?.victims.length))
  return presence === false && valueOrNull(reading)?.[0]?.possibleMatches.length ? null : presence
}
