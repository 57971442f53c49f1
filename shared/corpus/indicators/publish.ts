import type { Env } from '../../platform/env.ts'
import { DAY } from '../../platform/time.ts'
import { RESTRICTED_RANK, selectSharedRank } from '../tlp.ts'
import { FILE_EVENTS } from './events.ts'
import { MARK_CHANGED_LISTS } from './lists.ts'

/** An indicator without an expiry is published as valid for this long, and renewed before that runs out. */
const LEASE = 365 * DAY
const RENEWAL = 30 * DAY

/** How long a version that ended or revoked an object stays, for consumers that poll seldom. */
export const ENDED_RETENTION: number = 90 * DAY

// The time is read inside the transaction and never goes back, so the order of dates is the order of commits.
const RESERVE_TICKS = `UPDATE clock
  SET tick = max(tick, CAST(unixepoch('subsec') * 1000000 AS INTEGER)) + (SELECT count(*) FROM unsettled)
  WHERE EXISTS (SELECT 1 FROM unsettled)`

const NEXT_TICK = '(SELECT tick - (SELECT count(*) FROM unsettled) FROM clock) + row_number() OVER ()'

const PUBLISHED = 's.indicator_id = u.indicator_id AND s.publish AND s.expires_at > ?1'

const PUBLISH = `WITH said AS (
    SELECT u.indicator_id, json_group_array(s.source) AS sources, max(s.malware) AS malware, max(s.actor) AS actor,
      max(s.reference) AS reference, max(s.confidence) AS confidence, ${selectSharedRank('s.tlp')} AS tlp,
      min(min(coalesce(s.first_seen, s.listed_at), s.listed_at)) AS valid_from,
      min(s.expires_at) AS first_end, max(s.expires_at) AS last_end
    FROM unsettled u CROSS JOIN sightings s ON ${PUBLISHED} GROUP BY u.indicator_id
  ), wanted AS (
    SELECT said.*, p.added_at, p.created_at, p.nonce,
      iif(p.live AND p.valid_until > ?1 + ${RENEWAL} AND p.valid_until <= last_end,
        p.valid_until, min(last_end, ?1 + ${LEASE})) AS valid_until,
      (p.live, p.sources, p.malware, p.actor, p.reference, p.confidence, p.valid_from, p.tlp) IS
        (1, said.sources, said.malware, said.actor, said.reference, said.confidence, said.valid_from, said.tlp) AS same,
      p.valid_until AS was_valid_until, ${NEXT_TICK} AS tick
    FROM said LEFT JOIN publications p ON p.indicator_id = said.indicator_id AND p.revoked_at = 0
  )
  INSERT OR REPLACE INTO publications (added_at, created_at, indicator_id, nonce, live, type, value, sources,
    malware, actor, reference, confidence, tlp, valid_from, valid_until, due_at)
  SELECT iif(same AND valid_until = was_valid_until, added_at, tick), coalesce(created_at, tick), indicator_id,
    coalesce(nonce, lower(hex(randomblob(9)))), 1, i.type, i.value, sources, malware, actor, reference, confidence,
    tlp, valid_from, valid_until, min(first_end, iif(valid_until < last_end, valid_until - ${RENEWAL}, last_end))
  FROM wanted CROSS JOIN indicators i ON i.id = indicator_id`

/** Gives a last version to each publication that `condition` picks and no live sighting supports. */
const withdraw = (condition: string, changes: string) => `UPDATE publications
  SET added_at = gone.tick, live = 0, valid_until = max(valid_from + 1, min(valid_until, ?1)),
    due_at = ?1 + ${ENDED_RETENTION} ${changes}
  FROM (
    SELECT p.added_at AS version, ${NEXT_TICK} AS tick
    FROM unsettled u CROSS JOIN publications p ON p.indicator_id = u.indicator_id AND p.revoked_at = 0
    WHERE ${condition} AND NOT EXISTS (SELECT 1 FROM sightings s WHERE ${PUBLISHED})
  ) gone WHERE added_at = gone.version`

const END = withdraw('p.live', '')
const REVOKED = ", revoked_at = gone.tick, sources = '[]', malware = NULL, actor = NULL, reference = NULL"
const REVOKE = withdraw('true', REVOKED)

/** What a source has since restricted is revoked by its id alone, as a new subscriber must not learn its value. */
const RETRACT = withdraw(
  `EXISTS (SELECT 1 FROM sightings s WHERE s.indicator_id = u.indicator_id AND s.tlp >= ${RESTRICTED_RANK}
    AND s.source IN (SELECT value FROM json_each(p.sources)))`,
  `${REVOKED}, type = 'domain', value = 'withdrawn.invalid', confidence = 0, tlp = 0`,
)

/**
 * Brings the feeds in line with the sightings that this transaction changed. Only a change in what is published makes
 * a version. What lost its last sighting ends, and can return under its id; with `revoke`, it is gone for good.
 */
export function settlePublications(env: Env<'CORPUS'>, now: number, { revoke = false } = {}): D1PreparedStatement[] {
  const reserve = env.CORPUS.prepare(RESERVE_TICKS)
  return [
    reserve,
    env.CORPUS.prepare(RETRACT).bind(now),
    reserve,
    env.CORPUS.prepare(revoke ? REVOKE : END).bind(now),
    reserve,
    env.CORPUS.prepare(PUBLISH).bind(now),
    env.CORPUS.prepare('DELETE FROM unsettled'),
    env.CORPUS.prepare(MARK_CHANGED_LISTS),
    env.CORPUS.prepare(FILE_EVENTS),
  ]
}
