import type { Env } from '../../platform/env.ts'
import { type Counted, fromCountedRows, LONGEST_LIST } from '../../platform/lists.ts'
import { toIso } from '../../platform/time.ts'
import { mapReading, type Reading } from '../../verdicts/reading.ts'
import { bindRows } from '../bulk.ts'
import { readPart } from '../corpus.ts'
import { getHostKey, toDomain } from '../indicators/keys.ts'
import type { CorpusRecord } from '../records.ts'
import { mergeTime } from '../rows.ts'
import { toSpans, underDomains } from './by-domain.ts'
import type { Store } from './kind.ts'

const ADD = `INSERT INTO machine_credentials (host_key, type, fingerprint, preview, seen_at, source, ingested_at)
  SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, ?2, ?3 FROM json_each(?1) WHERE true
  ON CONFLICT DO UPDATE SET preview = coalesce(excluded.preview, preview), ${mergeTime('seen_at', 'min')}`

export const machineCredentialStore: Store<CorpusRecord<'machine_credential'>> = {
  part: 'machine_credentials',
  table: 'machine_credentials',
  write(env, records, { source }) {
    const rows = records.map((one) => [getHostKey(one.domain), one.type, one.fingerprint, one.preview, one.seen_at])
    return bindRows(env, ADD, rows, source, Date.now())
  },
}

export interface MachineCredential {
  /** Which of the domains asked for it lies at or under. */
  asked: string
  domain: string
  type: string
  fingerprint: string
  preview: string | null
  source: string
  /** When it was stolen, or else imported. */
  seenAt: string
  ingestedAt: string
}

type Row = Pick<MachineCredential, 'type' | 'fingerprint' | 'preview' | 'source'> & {
  span: number
  hostKey: string
  seen: number
  ingested: number
  total: number
}

/** The types of the stolen credentials at or under the domains. */
export async function listCredentialTypes(env: Env<'CORPUS'>, domains: string[]): Promise<Reading<string[]>> {
  const query = env.CORPUS.prepare(
    `SELECT DISTINCT machine_credentials.type FROM ${underDomains('machine_credentials')}`,
  )
  const reading = await readPart<{ type: string }>(env, 'machine_credentials', query.bind(toSpans(domains)))
  return mapReading(reading, (rows) => rows.map(({ type }) => type))
}

/**
 * The stolen credentials at or under the domains whose type is in one of `tiers`: tier by tier, then in the order of
 * the domains, and the latest first.
 */
export async function findMachineCredentials(
  env: Env<'CORPUS'>,
  domains: string[],
  tiers: string[][],
): Promise<Reading<Counted<MachineCredential>>> {
  const tier = `CASE ${tiers.map((_, index) => `WHEN machine_credentials.type IN (SELECT value FROM json_each(?2, '$[${index}]')) THEN ${index}`).join(' ')} END`
  const query = env.CORPUS.prepare(
    `SELECT span.key AS span, host_key AS hostKey, machine_credentials.type, fingerprint, preview, source,
      coalesce(seen_at, ingested_at) AS seen, ingested_at AS ingested, ${tier} AS tier, count(*) OVER () AS total
    FROM ${underDomains('machine_credentials')} WHERE tier IS NOT NULL
    ORDER BY tier, span.key, seen DESC LIMIT ${LONGEST_LIST}`,
  ).bind(toSpans(domains), JSON.stringify(tiers))
  return mapReading(await readPart<Row>(env, 'machine_credentials', query), (rows) =>
    fromCountedRows(rows, ({ span, hostKey, seen, ingested, ...row }) => ({
      asked: domains[span] ?? '',
      domain: toDomain(hostKey),
      ...row,
      seenAt: toIso(seen),
      ingestedAt: toIso(ingested),
    })),
  )
}
