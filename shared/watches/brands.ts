// What the stream of new names sees of the watches.
import type { Finding } from '../checks/finding.ts'
import { chunk } from '../platform/chunk.ts'
import type { Env } from '../platform/env.ts'
import { pack, unpack } from '../platform/packing.ts'
import { getVault } from '../platform/vault.ts'
import { getWatches } from './watch.ts'

/** The check whose subjects are brands. */
export const BRAND_CHECK = 'domain'

export interface WatchedBrand {
  watchId: string
  subjectId: number
  accountId: string
  domain: string
  /** A watch's keywords come with its first brand only, so that each matches once. */
  keywords: string[]
  allow: string[]
}

/** One watch's brands. */
export interface Brands {
  domains: [subjectId: number, domain: string][]
  keywords: string[]
  allow: string[]
}

const BRANDS_PER_ROW = 2000
const FINDINGS_PER_CALL = 1000

/** Those of every watch on `domain` that its owner has not paused. */
export async function listWatchedBrands(env: Env<'ACCOUNTS'>): Promise<WatchedBrand[]> {
  const rows = await env.ACCOUNTS.prepare(
    'SELECT watch_id, account_id, brands_sealed FROM watched_brands ORDER BY watch_id, piece',
  ).raw<[string, string, string]>()
  return rows.flatMap(([watchId, accountId, sealed]) => {
    const { domains, keywords, allow }: Brands = JSON.parse(unpack(getVault(env), 'brands', sealed))
    return domains.map(([subjectId, domain], index) => {
      return { watchId, subjectId, accountId, domain, keywords: index === 0 ? keywords : [], allow }
    })
  })
}

export async function isAnyBrandWatched(env: Env<'ACCOUNTS'>): Promise<boolean> {
  return (await env.ACCOUNTS.prepare('SELECT 1 FROM watched_brands LIMIT 1').first()) !== null
}

/** It changes whenever `listWatchedBrands` would. */
export async function getBrandsVersion(env: Env<'ACCOUNTS'>): Promise<number> {
  return (await env.ACCOUNTS.prepare('SELECT version FROM brands_version').first<number>('version')) ?? 0
}

export async function replaceBrands(
  env: Env<'ACCOUNTS'>,
  watch: { id: string; accountId: string },
  { domains, keywords, allow }: Brands,
): Promise<void> {
  const inserts = chunk(domains, BRANDS_PER_ROW).map((part, piece) => {
    const brands: Brands = { domains: part, keywords: piece === 0 ? keywords : [], allow }
    const sealed = pack(getVault(env), 'brands', JSON.stringify(brands))
    return env.ACCOUNTS.prepare('INSERT INTO watched_brands VALUES (?, ?, ?, ?)').bind(
      watch.id,
      piece,
      watch.accountId,
      sealed,
    )
  })
  await env.ACCOUNTS.batch([
    env.ACCOUNTS.prepare('DELETE FROM watched_brands WHERE watch_id = ?').bind(watch.id),
    ...inserts,
    env.ACCOUNTS.prepare('UPDATE brands_version SET version = version + 1'),
  ])
}

type BrandId = Pick<WatchedBrand, 'accountId' | 'watchId' | 'subjectId'>

/** The hosts that are not yet findings of the brand's watch, or are resolved ones. */
export function findUnreported(env: Env<'WATCHES'>, brand: BrandId, hosts: string[]): Promise<string[]> {
  return getWatches(env, brand.accountId).findUnreported(brand.watchId, hosts)
}

/**
 * Stores findings whose keys are hosts, and tells of the new ones. A host that the watch knows already, under any of
 * its brands, is brought up to date and not told again. For a brand that is no longer watched it does nothing.
 */
export async function reportFindings(env: Env<'WATCHES'>, brand: BrandId, findings: Finding[]): Promise<void> {
  for (const part of chunk(findings, FINDINGS_PER_CALL)) {
    await getWatches(env, brand.accountId).reportFindings(brand.watchId, brand.subjectId, part)
  }
}
