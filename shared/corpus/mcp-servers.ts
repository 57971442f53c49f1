import { getEditDistance } from '../engines/lookalikes/edit-distance.ts'
import type { Env } from '../platform/env.ts'
import { listSetting } from '../platform/settings.ts'
import type { RegisteredServer } from '../providers/mcp-registry.ts'
import { mapReading, type Reading, unanswered } from '../verdicts/reading.ts'
import { bindRows } from './bulk.ts'
import { readPart } from './corpus.ts'
import { listServerKeys, type ServerKey } from './mcp-keys.ts'

export const MCP_FEED = 'mcp-registry'
/** The farthest that a name may be from another and still imitate it. */
export const MOST_EDITS = 2

/** An unchanged server writes nothing. */
export async function saveServers(env: Env<'CORPUS'>, servers: RegisteredServer[]): Promise<void> {
  if (servers.length === 0) return
  const rows = servers.map((server) => [server.name, server.publishedAt, server, listServerKeys(server)])
  const sql = `INSERT INTO mcp_servers SELECT value ->> 0, value ->> 1, value -> 2, value -> 3 FROM json_each(?1) WHERE true
    ON CONFLICT DO UPDATE SET record = excluded.record, keys = excluded.keys,
      published_at = coalesce(published_at, excluded.published_at)
    WHERE record <> excluded.record OR keys <> excluded.keys`
  await env.CORPUS.batch(bindRows(env, sql, rows))
}

export async function countServers(env: Env<'CORPUS'>): Promise<number> {
  return (await env.CORPUS.prepare('SELECT count(*) AS n FROM mcp_servers').first<number>('n')) ?? 0
}

/** The servers that have one of the keys, or a key of the same kind within `MOST_EDITS` of the first. */
export async function findServers(
  env: Env<'CORPUS'>,
  keys: [ServerKey, ...ServerKey[]],
): Promise<Reading<RegisteredServer[]>> {
  // A feed that is switched off never goes stale, so its list would be taken for current for ever.
  if (listSetting(env.DISABLED_FEEDS?.toLowerCase()).includes(MCP_FEED)) {
    return unanswered('mcp_servers', 'skipped', 'is in DISABLED_FEEDS', { permanent: true })
  }
  const [[kind, key]] = keys
  const candidates = await readPart<{ key: string }>(env, 'mcp_servers', selectCandidates(env, kind, key))
  if (!candidates.ok) return candidates
  const near = candidates.value.filter((other) => getEditDistance(key, other.key, MOST_EDITS) <= MOST_EDITS)
  const query = env.CORPUS.prepare(
    `SELECT record, published_at FROM mcp_servers WHERE name IN (
       SELECT name FROM json_each(?) AS asked CROSS JOIN mcp_keys
       ON kind = value ->> 0 AND length = length(value ->> 1) AND mcp_keys.key = value ->> 1)`,
  ).bind(JSON.stringify([...keys, ...near.map((other) => [kind, other.key])]))
  return mapReading(
    await readPart<{ record: string; published_at: number | null }>(env, 'mcp_servers', query),
    (rows) => rows.map(({ record, published_at }) => ({ ...JSON.parse(record), publishedAt: published_at })),
  )
}

function selectCandidates(env: Env<'CORPUS'>, kind: string, key: string): D1PreparedStatement {
  return env.CORPUS.prepare('SELECT DISTINCT key FROM mcp_keys WHERE kind = ? AND length BETWEEN ? AND ?').bind(
    kind,
    key.length - MOST_EDITS,
    key.length + MOST_EDITS,
  )
}
