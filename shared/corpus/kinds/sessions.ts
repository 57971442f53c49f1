import { getEmailDomain } from '../../identifiers/email.ts'
import type { Env } from '../../platform/env.ts'
import { type Counted, fromCountedRows, LONGEST_LIST } from '../../platform/lists.ts'
import { toIso } from '../../platform/time.ts'
import { getVault } from '../../platform/vault.ts'
import { mapReading, type Reading } from '../../verdicts/reading.ts'
import { bindRows } from '../bulk.ts'
import { readPart, type Scope } from '../corpus.ts'
import { getHostKey } from '../indicators/keys.ts'
import { selectLostKey } from '../keyed.ts'
import type { CorpusRecord } from '../records.ts'
import { mergeTime, NEVER, rekey } from '../rows.ts'
import type { Store } from './kind.ts'

export function getSessionHashes(env: Env, email: string): string[] {
  return getVault(env).indexes('session', email)
}

/** A session that had expired and is live again was stolen anew. Its new id puts it before `walkExposures` again. */
const IS_REVIVED = 'expires_at <= ?3 AND excluded.expires_at > ?3'

const ADD = `INSERT INTO sessions
    (email_hash, host_key, domain, session_type, cookie_name, agentic, expires_at, seen_at, source, ingested_at)
  SELECT value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4, value ->> 5, value ->> 6, value ->> 7, ?2, ?3
  FROM json_each(?1) WHERE true
  ON CONFLICT DO UPDATE SET agentic = max(agentic, excluded.agentic),
    id = iif(${IS_REVIVED}, excluded.id, id), ingested_at = iif(${IS_REVIVED}, ?3, ingested_at),
    expires_at = max(expires_at, excluded.expires_at), ${mergeTime('seen_at', 'min')}`

export const sessionStore: Store<CorpusRecord<'session'>> = {
  part: 'sessions',
  table: 'sessions',
  write(env, records, { source }) {
    const hashes = records.map(({ email }) => getSessionHashes(env, email))
    const rows = records.map((record, index) => [
      hashes[index]?.[0],
      getHostKey(getEmailDomain(record.email)),
      record.domain,
      record.session_type,
      record.cookie_name ?? '',
      record.agentic ?? false,
      // Cookie files write 0 for a cookie that has no expiry.
      record.expires_at || NEVER,
      record.seen_at,
    ])
    return [...rekey(env, 'sessions', 'email_hash', hashes), ...bindRows(env, ADD, rows, source, Date.now())]
  },
}

export interface StolenSession {
  domain: string
  sessionType: 'cookie' | 'credential'
  /** May be empty. */
  cookieName: string
  source: string
  /** When it was stolen, or else imported. */
  seenAt: string
  ingestedAt: string
}

export interface SessionSearch {
  agenticOnly?: boolean
  /** Sessions at or under these domains come first, by the rank of the first that fits. */
  ranks?: [domain: string, rank: number][]
}

const FIND = `SELECT domain, session_type AS sessionType, cookie_name AS cookieName, source,
    coalesce(seen_at, ingested_at) AS seenAt, ingested_at AS ingestedAt, count(*) OVER () AS total
  FROM sessions WHERE email_hash IN (SELECT value FROM json_each(?1)) AND expires_at > ?2 AND agentic >= ?3
  ORDER BY (SELECT value FROM json_each(?4) WHERE '.' || domain LIKE key LIMIT 1) NULLS LAST, ingested_at DESC, id
  LIMIT ${LONGEST_LIST}`

/** An address's sessions that have not expired: by rank, then the latest import first. */
export async function findSessions(
  env: Env<'CORPUS'>,
  email: string,
  { agenticOnly = false, ranks = [] }: SessionSearch = {},
): Promise<Reading<Counted<StolenSession>>> {
  const patterns = JSON.stringify(Object.fromEntries(ranks.map(([domain, rank]) => [`%.${domain}`, rank])))
  const hashes = JSON.stringify(getSessionHashes(env, email))
  const query = env.CORPUS.prepare(FIND).bind(hashes, Date.now(), Number(agenticOnly), patterns)
  type Row = Omit<StolenSession, 'seenAt' | 'ingestedAt'> & Record<'seenAt' | 'ingestedAt' | 'total', number>
  const scope: Scope = { lostKey: selectLostKey(env, 'sessions', 'email_hash') }
  if (agenticOnly) scope.kinds = ['agentic_session']
  return mapReading(await readPart<Row>(env, 'sessions', query, scope), (rows) =>
    fromCountedRows(rows, (row) => ({ ...row, seenAt: toIso(row.seenAt), ingestedAt: toIso(row.ingestedAt) })),
  )
}
