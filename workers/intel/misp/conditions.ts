import { getKeys } from '../../../shared/corpus/indicators/keys.ts'
import { type Condition, hasKey, hasUuid } from '../../../shared/corpus/indicators/publications.ts'
import { parseIndicator } from '../../../shared/identifiers/indicator.ts'
import { attempt } from '../../../shared/identifiers/invalid.ts'
import type { Vault } from '../../../shared/platform/vault.ts'
import { CATEGORY, EVENT, IS_ACTIVE, TAGS, TYPE } from './attribute.ts'
import type { Search } from './search-request.ts'
import { applyTerms, isPattern, matchText } from './terms.ts'

export function toConditions(vault: Vault, search: Search): Condition[] {
  const { deleted = [false], to_ids = [false, true], published = [true] } = search
  const states = to_ids.filter((active) => deleted.includes(!active)).map(Number)
  return [
    [published.includes(true) && states.length > 0 ? `${IS_ACTIVE} IN (${[...new Set(states)]})` : 'false'],
    ...limitTime(search),
    // An erased indicator has no key any more, so a search that includes those cannot go by the index.
    ...(deleted.includes(true) ? [] : narrowByValue(vault, search.value?.any ?? [])),
    ...applyTerms(search.value, (list) => matchText('p.value', list.map(toNormalForm))),
    ...applyTerms(search.type, (list) => matchText(TYPE, list)),
    ...applyTerms(search.category, (list) => matchText(CATEGORY, list)),
    ...applyTerms(search.tags, hasTag),
    ...applyTerms(search.tag, hasTag),
    ...applyTerms(search.uuid, (list) => (list.includes(EVENT.uuid) ? ['true'] : hasUuid(list))),
    ...applyTerms(search.eventid, (list) => [String(list.includes(EVENT.id) || list.includes(EVENT.uuid))]),
  ]
}

/** There is one event, so every time filter goes by the attribute's own timestamp. */
export function limitTime(search: Search): Condition[] {
  const { from, to, last, timestamp, attribute_timestamp, event_timestamp, publish_timestamp } = search
  const periods = [last, timestamp, attribute_timestamp, event_timestamp, publish_timestamp]
  const start = Math.max(0, ...[from, ...periods].flatMap((period) => period?.start ?? []))
  const end = Math.min(Number.MAX_SAFE_INTEGER, ...[to, ...periods].flatMap((period) => period?.end ?? []))
  return [['added_at >= ? AND added_at < ?', start * 1000, end * 1000]]
}

function narrowByValue(vault: Vault, values: string[]): Condition[] {
  if (values.length === 0 || values.some(isPattern)) return []
  const indicators = values.flatMap((value) => attempt(parseIndicator, value) ?? [])
  return [hasKey(indicators.flatMap((indicator) => getKeys(vault, indicator)))]
}

function toNormalForm(value: string): string {
  return isPattern(value) ? value : (attempt(parseIndicator, value)?.value ?? value)
}

function hasTag(list: string[]): Condition {
  const [sql, ...values] = matchText('tag.name', list)
  return [`EXISTS (SELECT 1 FROM (${TAGS}) tag WHERE ${sql})`, ...values]
}
