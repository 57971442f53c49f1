import * as z from 'zod'
import { type Jwk, jwkSchema } from '../engines/signatures/jwk.ts'
import type { Env } from '../platform/env.ts'
import { logError } from '../platform/log.ts'
import { DAY, HOUR, MINUTE, SECOND, toIso } from '../platform/time.ts'
import { sha256Hex } from '../platform/vault.ts'
import { answered, mapReading, type Reading } from '../verdicts/reading.ts'
import { type ProviderContext, parseJsonReply } from './provider.ts'

type Context = ProviderContext & { env: Env<'CACHE'> }

interface KeySet {
  keys: Jwk[]
  fetchedAt: number
  freshUntil: number
}

const MOST_KEYS = 100
const MAX_BYTES = 256 * 1024
/** How long the last good copy stands in for a directory that is down. */
const KEPT_FOR = DAY

/** RFC 7517, 5: a key that is not understood is passed over, and spoils no other. */
const keySetSchema = z.object({ keys: z.array(jwkSchema.nullable().catch(null)).max(MOST_KEYS) })

/** A key from the key set at `url`, or null where the set does not hold it. */
export async function findPublishedKey(
  context: Context,
  url: string,
  isWanted: (key: Jwk) => boolean,
): Promise<Reading<Jwk | null>> {
  const pick = (set: KeySet) => answered('customer-url', set.keys.find(isWanted) ?? null, toIso(set.fetchedAt))
  const kept = await readKept(context.env, url)
  const known = kept && pick(kept)
  if (known?.value && kept && kept.freshUntil > Date.now()) return known

  // Remembering the attempt for a minute is what keeps made-up key ids from each causing a fetch.
  const entry = { policy: 'key-directory', subject: `${kept ? 'again' : 'first'} ${url}` } as const
  const { value: fetched } = await context.cache.remember(entry, {
    load: () => fetchKeySet(context, url),
    classify: (reading) => (reading.ok || kept ? 'clean' : null),
  })
  if (fetched.ok) return pick(fetched.value)
  return known?.value ? known : fetched
}

async function fetchKeySet({ egress, env }: Context, url: string): Promise<Reading<KeySet>> {
  const reply = await egress.request({
    source: 'customer-url',
    url,
    headers: { accept: 'application/http-message-signatures-directory+json, application/json' },
    maxRedirects: 0,
    maxBytes: MAX_BYTES,
    timeoutMs: 5 * SECOND,
  })
  const reading = mapReading(parseJsonReply(reply, keySetSchema), ({ keys }) => ({
    // A private half is not kept; only that there was one.
    keys: keys.filter((key) => key !== null).map((key) => ({ ...key, k: undefined, d: key.d && '' })),
    fetchedAt: Date.now(),
    freshUntil: Date.now() + getFreshness(reply.ok ? reply.value.headers.get('cache-control') : null),
  }))
  if (reading.ok) {
    await env.CACHE.put(toCacheKey(url), JSON.stringify(reading.value), { expirationTtl: KEPT_FOR / SECOND }).catch(
      (error) => logError('cache.write_failed', error),
    )
  }
  return reading
}

function getFreshness(cacheControl: string | null): number {
  const maxAge = /\bno-(?:cache|store)\b|\bmax-age=(\d+)/i.exec(cacheControl ?? '')
  return maxAge ? Math.min(HOUR, Math.max(MINUTE, Number(maxAge[1] ?? 0) * SECOND)) : HOUR
}

function readKept(env: Env<'CACHE'>, url: string): Promise<KeySet | null> {
  return env.CACHE.get<KeySet>(toCacheKey(url), 'json').catch((error) => {
    logError('cache.read_failed', error)
    return null
  })
}

function toCacheKey(url: string): string {
  return `key-set:${sha256Hex(url)}`
}
