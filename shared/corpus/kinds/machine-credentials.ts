import type { Env } from '../../platform/env.ts'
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
}

/** The stolen credentials at or under each domain, in the order asked. */
export async function findMachineCredentials(
  env: Env<'CORPUS'>,
  domains: string[],
): Promise<Reading<MachineCredential[]>> {
  const query = env.CORPUS.prepare(
    `SELECT span.key AS span, host_key AS hostKey, machine_credentials.type, fingerprint, preview, source,
      coalesce(seen_at, ingested_at) AS seen, ingested_at AS ingested
    FROM ${underDomains('machine_credentials')} ORDER BY span.key, seen DESC`,
  ).bind(toSpans(domains))
  return mapReading(await readPart<Row>(env, 'machine_credentials', query), (rows) =>
    rows.map(({ span, hostKey, seen, ingested, ...row }) => ({
      asked: domains[span] ?? '',
      domain: toDomain(hostKey),
      ...row,
      seenAt: toIso(seen),
      ingestedAt: toIso(ingested),
    })),
  )
}
