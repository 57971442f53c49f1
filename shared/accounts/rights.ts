import type { Micros } from '../platform/money.ts'

/** What a key may do. Null is no restriction. They never change once the key is made. */
export interface Rights {
  checks: string[] | null
  /** The list price of its verdicts in a UTC month, whatever covered them. */
  monthlyLimit: Micros | null
  /** Epoch ms. */
  expiresAt: number | null
  feeds: boolean
  manage: boolean
}

export const ALL_RIGHTS: Rights = { checks: null, monthlyLimit: null, expiresAt: null, feeds: true, manage: true }

export type AskedRights = { [Name in keyof Rights]?: NonNullable<Rights[Name]> | undefined }

/**
 * The rights of a new key. Asking for nothing gives all that its maker has; asking for anything leaves out the feeds
 * and managing unless they are asked for too. The maker's other restrictions are handed down.
 */
export function deriveRights(asked: AskedRights, maker: Rights): Rights {
  if (Object.values(asked).every((value) => value === undefined)) return maker
  return {
    checks: asked.checks ?? maker.checks,
    monthlyLimit: asked.monthlyLimit ?? maker.monthlyLimit,
    expiresAt: asked.expiresAt ?? maker.expiresAt,
    feeds: asked.feeds ?? false,
    manage: asked.manage ?? false,
  }
}

export function mayRun({ checks }: Rights, check: string): boolean {
  return checks?.includes(check) ?? true
}

/** The first right in which a key would go beyond its maker. */
export function findExcess(rights: Rights, maker: Rights): keyof Rights | undefined {
  const isBeyond = (own: number | null, most: number | null) => most !== null && (own === null || own > most)
  const excesses: Record<keyof Rights, boolean> = {
    checks: maker.checks !== null && !rights.checks?.every((check) => mayRun(maker, check)),
    monthlyLimit: isBeyond(rights.monthlyLimit, maker.monthlyLimit),
    expiresAt: isBeyond(rights.expiresAt, maker.expiresAt),
    feeds: rights.feeds && !maker.feeds,
    manage: rights.manage && !maker.manage,
  }
  return (Object.keys(excesses) as (keyof Rights)[]).find((name) => excesses[name])
}
