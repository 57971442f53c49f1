import { listSetting, type Settings } from '../../platform/settings.ts'
import { mayUseNonCommercial } from '../../verdicts/sources.ts'
import { attack } from './attack.ts'
import { epss } from './epss.ts'
import type { Feed, FeedInfo } from './feed.ts'
import { feodo } from './feodo.ts'
import { ipsum } from './ipsum.ts'
import { kev } from './kev.ts'
import { maltrail } from './maltrail.ts'
import { malwarebazaar } from './malwarebazaar.ts'
import { mcpRegistry } from './mcp-registry.ts'
import { ofac } from './ofac.ts'
import { openphish } from './openphish.ts'
import { phishdestroy } from './phishdestroy.ts'
import { listPlainFeeds } from './plain-list.ts'
import { ransomware } from './ransomware.ts'
import { spamhausDrop } from './spamhaus-drop.ts'
import { threatfox } from './threatfox.ts'
import { tweetfeed } from './tweetfeed.ts'
import { urlhaus } from './urlhaus.ts'
import { warninglists } from './warninglists.ts'

/** The allow-list, then the small ones, so that a new deployment can soon answer. */
const builtIn = [
  warninglists,
  kev,
  ofac,
  feodo,
  spamhausDrop,
  openphish,
  ransomware,
  threatfox,
  malwarebazaar,
  tweetfeed,
  ipsum,
  urlhaus,
  epss,
  attack,
  mcpRegistry,
  phishdestroy,
  maltrail,
]

/** The feeds of names for watches to match, which `shared/watches/stream/` defines. */
const NAME_FEEDS = ['ct', 'new-domains', 'new-indicators'] as const
export type NameFeed = (typeof NAME_FEEDS)[number]

/** Every feed of the corpus that this deployment knows, switched on or not. */
export function listFeeds(settings: Settings): Feed[] {
  return [...builtIn, ...listPlainFeeds(settings, [...builtIn.map((feed) => feed.name), ...NAME_FEEDS])]
}

/** Why the feed is switched off, as a sentence; null when it is on. */
export function getOffReason(feed: FeedInfo, settings: Settings): string | null {
  if (feed.off) return feed.off
  if (listSetting(settings.DISABLED_FEEDS?.toLowerCase()).includes(feed.name)) return 'It is in DISABLED_FEEDS.'
  if (feed.nonCommercial === 'wholly' && !mayUseNonCommercial(feed.name, settings))
    return 'Its free terms forbid commercial use, and it is not in LICENSED_SOURCES.'
  return feed.requires && !settings[feed.requires] ? `It needs ${feed.requires}.` : null
}

/** Those that are switched on and have something to do. */
export function listEnabledFeeds(settings: Settings, feeds: FeedInfo[] = listFeeds(settings)): FeedInfo[] {
  return feeds.filter((feed) => !feed.idle && getOffReason(feed, settings) === null)
}
