import { getEmailDomain } from '../../identifiers/email.ts'
import type { Env } from '../../platform/env.ts'
import { toIso } from '../../platform/time.ts'
import { getVault } from '../../platform/vault.ts'
import { mapReading, type Reading } from '../../verdicts/reading.ts'
import { bindRows } from '../bulk.ts'
import { readPart } from '../corpus.ts'
import { getHostKey } from '../indicators/keys.ts'
import { selectLostKey } from '../keyed.ts'
import type { CorpusRecord } from '../records.ts'
import { mergeTime, NEVER, rekey } from '../rows.ts'
import { toSpans, underDomains } from './by-domain.ts'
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

/** An address's sessions that have not expired, the latest import first. */
export async function findSessions(
  env: Env<'CORPUS'>,
  email: string,
  { agenticOnly = false } = {},
): Promise<Reading<StolenSession[]>> {
  const query = env.CORPUS.prepare(
    `SELECT domain, session_type AS sessionType, cookie_name AS cookieName, source,
      coalesce(seen_at, ingested_at) AS seenAt, ingested_at AS ingestedAt
    FROM sessions WHERE email_hash IN (SELECT value FROM json_each(?)) AND expires_at > ? AND agentic >= ?
    ORDER BY ingested_at DESC, id`,
  ).bind(JSON.stringify(getSessionHashes(env, email)), Date.now(), Number(agenticOnly))
  type Row = Omit<StolenSession, 'seenAt' | 'ingestedAt'> & { seenAt: number; ingestedAt: number }
  return mapReading(await readPart<Row>(env, 'sessions', query, selectLostKey(env, 'sessions', 'email_hash')), (rows) =>
    rows.map((row) => ({ ...row, seenAt: toIso(row.seenAt), ingestedAt: toIso(row.ingestedAt) })),
  )
}

export interface SessionSummary {
  /** Expired ones too. */
  total: number
  live: number
  /** Addresses that have a record. */
  people: number
  /** Records dated before `before`. */
  earlier: number
  firstSeen: string | null
  lastSeen: string | null
}

/** The stolen sessions of addresses at or under an organisation's domain. `before` is in epoch ms. */
export async function summariseSessions(
  env: Env<'CORPUS'>,
  domain: string,
  before = 0,
): Promise<Reading<SessionSummary>> {
  const query = env.CORPUS.prepare(
    `SELECT count(*) AS total, count(*) FILTER (WHERE expires_at > ?2) AS live, count(DISTINCT email_hash) AS people,
      count(*) FILTER (WHERE coalesce(seen_at, ingested_at) < ?3) AS earlier,
      min(coalesce(seen_at, ingested_at)) AS first, max(coalesce(seen_at, ingested_at)) AS last
    FROM ${underDomains('sessions')}`,
  ).bind(toSpans([domain]), Date.now(), before)
  return mapReading(await readPart<Record<string, number>>(env, 'sessions', query), ([row = {}]) => {
    const { total = 0, live = 0, people = 0, earlier = 0, first = 0, last = 0 } = row
    return {
      total,
      live,
      people,
      earlier,
      firstSeen: total ? toIso(first) : null,
      lastSeen: total ? toIso(last) : null,
    }
  })
}
