import { listSetting, type Settings } from '../../platform/settings.ts'
import { mayUseNonCommercial } from '../../verdicts/sources.ts'
import { attack } from './attack.ts'
import { epss } from './epss.ts'
import type { Feed } from './feed.ts'
import { kev } from './kev.ts'
import { ofac } from './ofac.ts'

/** Every feed that this deployment knows, switched on or not. */
export function listFeeds(_settings: Settings): Feed[] {
  return [kev, ofac, epss, attack]
}

export function isForbidden(feed: Feed, settings: Settings): boolean {
  return feed.nonCommercial === true && !mayUseNonCommercial(feed.name, settings)
}

/** Why the feed is switched off, as a sentence; null when it is on. */
export function getOffReason(feed: Feed, settings: Settings): string | null {
  if (listSetting(settings.DISABLED_FEEDS?.toLowerCase()).includes(feed.name)) return 'It is in DISABLED_FEEDS.'
  if (isForbidden(feed, settings)) return 'Its free terms forbid commercial use, and it is not in LICENSED_SOURCES.'
  return feed.requires && !settings[feed.requires] ? `It needs ${feed.requires}.` : null
}

export function listEnabledFeeds(settings: Settings): Feed[] {
  return listFeeds(settings).filter((feed) => getOffReason(feed, settings) === null)
}
