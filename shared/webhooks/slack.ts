// An event as a message for a Slack incoming webhook.
import { countOf } from '../platform/count-of.ts'
import type { NoticeType } from './notices.ts'

// biome-ignore lint/suspicious/noExplicitAny: each type of event has its own payload, read back from JSON
type Payload = Record<string, any>

const MOST_LINES = 20
/** Slack refuses a section of more than 3,000 characters. */
const LONGEST_LINE = 1000

const PAUSES: Record<string, string> = {
  no_credit: 'the account has no credit left',
  limit_reached: 'its monthly limit, or that of its key, is reached',
  invalid_key: 'its key is no longer valid',
}

const nameWatch = ({ label, watch_id }: Payload) => (label ? `The watch "${label}"` : `The watch ${watch_id}`)
const nameFinding = ({ severity, subject, ref, title }: Payload) =>
  `${severity} ${subject}${ref ? ` (${ref})` : ''}: ${title}`

/** A heading, then any details. */
const DESCRIBERS: Record<NoticeType, (payload: Payload) => string[]> = {
  'asset.matched': ({ asset, ioc_value, source }) => [
    `Your asset ${asset} matches ${ioc_value}, which ${source} lists.`,
  ],
  'asset.exposed': ({ asset, kind, count }) => [
    `Your asset ${asset} is exposed: ${kind.replaceAll('_', ' ')} (${count}).`,
  ],
  finding: ({ endpoint, email, phone, domain, address, target, ip, recommendation, action_required }) => {
    const subject = email ?? phone ?? domain ?? address ?? target ?? ip
    return [`${endpoint} flagged ${subject ?? 'one of your requests'}.`, recommendation ?? action_required]
  },
  'analysis.completed': ({ target, status, verdict }) => [`The scan of ${target} has ${status}: ${verdict}.`],
  test: ({ message }) => [message],
  'watch.completed': (payload) => {
    const { flagged, clean, unknown } = payload.progress
    return [
      `${nameWatch(payload)} has ended its first run: ${flagged} flagged, ${clean} clean, ${unknown} without a verdict.`,
    ]
  },
  'watch.changed': ({ added = [], resolved = [], ...payload }) => [
    `${nameWatch(payload)} has ${countOf(added.length, 'new finding')}${resolved.length > 0 ? ` and ${resolved.length} resolved` : ''}.`,
    ...added.map((finding: Payload) => `${nameFinding(finding)}\n${finding.action}`),
    ...resolved.map((finding: Payload) => `Resolved: ${nameFinding(finding)}`),
  ],
  'watch.paused': (payload) => [`${nameWatch(payload)} has paused, because ${PAUSES[payload.reason]}.`],
}

/**
 * Slack shows the blocks, and makes no link or mention of plain text. `text` is for notifications, and for receivers
 * that know no blocks.
 */
export function toSlackMessage(body: string): string {
  const { type, payload }: { type: NoticeType; payload: Payload } = JSON.parse(body)
  const all = DESCRIBERS[type](payload).filter((line) => typeof line === 'string' && line)
  const rest = all.length > MOST_LINES ? [`And ${all.length - MOST_LINES} more, in the findings inbox.`] : []
  const lines = [...all.slice(0, MOST_LINES), ...rest].map((line) => line.slice(0, LONGEST_LINE).toWellFormed())
  return JSON.stringify({
    text: lines.join('\n').replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;'),
    mrkdwn: false,
    unfurl_links: false,
    unfurl_media: false,
    blocks: lines.map((text) => ({ type: 'section', text: { type: 'plain_text', text, emoji: false } })),
  })
}
