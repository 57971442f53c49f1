// Sorts each new version of a publication into the event of its first source and its day.
import { DAY } from '../../platform/time.ts'

/** A source that publishes more than this in a day goes on in a further part, which is an event of its own. */
const EVENT_SIZE = 500

/** More than one write publishes. Only what an upgrade finds takes several steps. */
const STEP = 50_000

/** Of the publication `p`. The schema's index has the same expression. */
export const FIRST_SOURCE = "CAST(coalesce(p.sources ->> 0, '') AS TEXT)"

/** Whether the publication `p` belongs to the event `e`. */
export const IN_EVENT: string = `${FIRST_SOURCE} = e.source AND p.added_at BETWEEN e.first_at AND e.last_at`

/** Selects columns of the next publications `p` that are in no event yet. */
export const selectUnfiled = (columns: string): string => `SELECT ${columns} FROM publications p
  WHERE added_at > (SELECT coalesce(max(last_at), 0) FROM events) ORDER BY added_at LIMIT ${STEP}`

export const FILE_EVENTS: string = `WITH unfiled AS (
    ${selectUnfiled(`added_at, ${FIRST_SOURCE} AS source, added_at / ${DAY * 1000} AS day`)}
  ), numbered AS (
    SELECT *, row_number() OVER (PARTITION BY source, day ORDER BY added_at) + coalesce((
      SELECT filed FROM events e WHERE e.source = unfiled.source AND e.day = unfiled.day ORDER BY part DESC LIMIT 1
    ), 0) AS place FROM unfiled
  )
  INSERT INTO events (nonce, source, day, part, filed, first_at, last_at)
  SELECT lower(hex(randomblob(9))), source, day, (place - 1) / ${EVENT_SIZE} AS part, max(place), min(added_at), max(added_at)
  FROM numbered GROUP BY source, day, part
  ON CONFLICT (source, day, part) DO UPDATE SET filed = excluded.filed, last_at = excluded.last_at`

/** Drops the events that `condition` picks, where nothing is left in them. */
export function dropEmptyEvents(condition: string): string {
  return `DELETE FROM events AS e WHERE ${condition} AND NOT EXISTS (SELECT 1 FROM publications p WHERE ${IN_EVENT})`
}
