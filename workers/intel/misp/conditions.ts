import { getKeys } from '../../../shared/corpus/indicators/keys.ts'
import { type Condition, hasKey, hasUuid, IS_ACTIVE } from '../../../shared/corpus/indicators/publications.ts'
import { parseIndicator } from '../../../shared/identifiers/indicator.ts'
import { attempt } from '../../../shared/identifiers/invalid.ts'
import type { Env } from '../../../shared/platform/env.ts'
import { getVault, type Vault } from '../../../shared/platform/vault.ts'
import { CATEGORY, TAGS, TYPE } from './attribute.ts'
import { findCoveringValues } from './covering.ts'
import { COMPLETE_TAG, isInEvents } from './event.ts'
import type { Period, Search } from './search-request.ts'
import { applyTerms, isPattern, matchText } from './terms.ts'

export interface Matching {
  /** All that a search asks of an attribute, but for its time. */
  where: Condition[]
  /** An index leads straight to the few rows that can match. */
  isNarrow: boolean
}

export async function toMatching(env: Env<'CORPUS'>, search: Search): Promise<Matching> {
  // What is no longer for detection is also deleted, and a connector that asks for it wants to stop blocking it.
  const { to_ids = [false, true], deleted = [!to_ids.includes(true)], published = [true] } = search
  const states = to_ids.filter((active) => deleted.includes(!active)).map(Number)
  const asked = search.value?.any ?? []
  const any = [...asked, ...(await findCoveringValues(env, asked))]
  // An erased indicator has no key any more, so a search that includes those cannot go by the index.
  const byKey = deleted.includes(true) ? [] : narrowByValue(getVault(env), any)
  const where: Condition[] = [
    [published.includes(true) && states.length > 0 ? `${IS_ACTIVE} IN (${[...new Set(states)]})` : 'false'],
    ...byKey,
    ...applyTerms(search.value && { ...search.value, any }, (list) => matchText('p.value', list.map(toNormalForm))),
    ...applyTerms(search.type, (list) => matchText(TYPE, list)),
    ...applyTerms(search.category, (list) => matchText(CATEGORY, list)),
    ...applyTerms(search.tags, hasTag),
    ...applyTerms(search.tag, hasTag),
    ...applyTerms(search.uuid, hasOwnOrEventUuid),
    ...applyTerms(search.eventid, isInEvents),
  ]
  return { where, isNarrow: where.some(([sql]) => sql.startsWith('added_at IN')) }
}

/** That `column`, in microseconds, lies in each of the periods. */
export function limitTime(column: string, periods: (Period | undefined)[]): Condition[] {
  const starts = periods.flatMap((period) => period?.start ?? [])
  const ends = periods.flatMap((period) => period?.end ?? [])
  const bounds: Condition[] = []
  if (starts.length > 0) bounds.push([`${column} >= ?`, Math.max(...starts) * 1000])
  if (ends.length > 0) bounds.push([`${column} < ?`, Math.min(...ends) * 1000])
  return bounds
}

function narrowByValue(vault: Vault, values: string[]): Condition[] {
  if (values.length === 0 || values.some(isPattern)) return []
  const indicators = values.flatMap((value) => attempt(parseIndicator, value) ?? [])
  return [hasKey(indicators.flatMap((indicator) => getKeys(vault, indicator)))]
}

function toNormalForm(value: string): string {
  return isPattern(value) ? value : (attempt(parseIndicator, value)?.value ?? value)
}

/** The tag that all events have counts for their attributes. */
function hasTag(list: string[]): Condition {
  const [sql, ...values] = matchText('tag.name', list)
  return [`EXISTS (SELECT 1 FROM (SELECT '${COMPLETE_TAG}' AS name UNION ALL ${TAGS}) tag WHERE ${sql})`, ...values]
}

function hasOwnOrEventUuid(list: string[]): Condition {
  const [ownSql, ...own] = hasUuid(list)
  const [eventSql, ...ofEvent] = isInEvents(list.filter((one) => one.includes('-')))
  return eventSql === 'true' ? ['true'] : [`${ownSql} OR ${eventSql}`, ...own, ...ofEvent]
}
