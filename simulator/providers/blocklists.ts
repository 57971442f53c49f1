import { defineFileFeed } from '../feed-file.ts'

export const OPENPHISH_FILE = 'raw.githubusercontent.com/openphish/public_feed/refs/heads/main/feed.txt'
export const DROP_V4_FILE = 'www.spamhaus.org/drop/drop_v4.json'
export const DROP_V6_FILE = 'www.spamhaus.org/drop/drop_v6.json'

export function toDropFile(ranges: string[]): string {
  const entries = ranges.map((cidr, index) => ({ cidr, sblid: `SBL${index + 1}`, rir: 'arin' }))
  return [...entries, { type: 'metadata', records: ranges.length }].map((line) => `${JSON.stringify(line)}\n`).join('')
}

export const spamhausFeed = defineFileFeed('spamhaus-drop', ['www.spamhaus.org/'], () => ({
  [DROP_V4_FILE]: toDropFile(['192.0.2.224/28']),
  [DROP_V6_FILE]: toDropFile(['2001:db8:d409::/48']),
}))

export const openphishFeed = defineFileFeed('openphish', ['raw.githubusercontent.com/openphish/'], () => ({
  [OPENPHISH_FILE]: 'https://lure.example/verify\n',
}))
