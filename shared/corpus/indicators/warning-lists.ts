import { parseDomain } from '../../identifiers/domain.ts'
import { attempt } from '../../identifiers/invalid.ts'
import { parseCidr, toIp } from '../../identifiers/ip.ts'
import type { Env } from '../../platform/env.ts'
import { listSetting } from '../../platform/settings.ts'
import { sha256Hex } from '../../platform/vault.ts'
import { type AllowList, createAllowList, type Protection } from './allow-list.ts'
import { isWideRange } from './guard.ts'

/** The lists that we use, by their names in MISP/misp-warninglists. */
export const WARNING_LISTS: Record<string, Protection> = {
  tranco10k: 'hosts',
  cisco_top10k: 'hosts',
  'microsoft-office365': 'hosts',
  'microsoft-win10-connection-endpoints': 'hosts',
  google: 'hosts',
  'crl-hostname': 'hosts',
  'url-shortener': 'hosts',
  'link-in-bio': 'hosts',
  'public-ipfs-gateways': 'hosts',
  'dynamic-dns': 'hosts',
  cloudflare: 'shared ranges',
  fastly: 'shared ranges',
  googlebot: 'shared ranges',
  'google-gmail-sending-ips': 'shared ranges',
  'microsoft-office365-ip': 'shared ranges',
  // It includes Linode's servers. The floor has Akamai's larger shared ranges.
  akamai: 'rented ranges',
  'amazon-aws': 'rented ranges',
  'google-gcp': 'rented ranges',
  'microsoft-azure': 'rented ranges',
}

/** An entry of that list in normal form, or null. A very wide range is a mistake, which would erase much. */
export function parseEntry(name: string, text: string): string | null {
  if (WARNING_LISTS[name] === 'hosts') return attempt(parseDomain, text.replace(/^\*?\./, ''))
  const range = attempt(parseCidr, text)
  return range && !isWideRange(range) ? range : toIp(text)
}

function toAllowList(lists: { name: string; entries: string[] }[]): AllowList {
  return createAllowList(
    Object.entries(WARNING_LISTS).map(([name, protects]) => ({
      protects,
      reason: `would flag what MISP's warning list ${name} protects`,
      entries: lists.find((list) => list.name === name)?.entries ?? [],
    })),
  )
}

export async function storeWarningList(env: Env<'CORPUS'>, name: string, entries: string[]): Promise<void> {
  const text = JSON.stringify(entries)
  await env.CORPUS.prepare(
    `INSERT INTO warning_lists VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET digest = ?2, entries = ?3 WHERE digest <> ?2`,
  )
    .bind(name, sha256Hex(text).slice(0, 16), text)
    .run()
}

interface WarningLists {
  /** Changes whenever a list does. */
  version: string
  findReason: AllowList
}

const VERSION = "(SELECT group_concat(digest, '') FROM warning_lists)"
const NONE: WarningLists = { version: '', findReason: () => null }
let latest = NONE

/** The lists as they are stored now. They are read again only when they have changed. */
export async function loadWarningLists(env: Env<'CORPUS'>): Promise<WarningLists> {
  if (listSetting(env.DISABLED_FEEDS?.toLowerCase()).includes('warninglists')) return NONE
  const [digests, changed] = await env.CORPUS.batch<{ version: string; name: string; entries: string }>([
    env.CORPUS.prepare(`SELECT ${VERSION} AS version`),
    env.CORPUS.prepare(`SELECT name, entries FROM warning_lists WHERE ${VERSION} <> ?`).bind(latest.version),
  ])
  const version = digests?.results[0]?.version
  if (!version) return NONE
  if (changed?.results.length) {
    const lists = changed.results.map(({ name, entries }) => ({ name, entries: JSON.parse(entries) }))
    latest = { version, findReason: toAllowList(lists) }
  }
  return latest
}
