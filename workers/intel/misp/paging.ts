// MISP pages by number. As an offset, that skips a row whenever an earlier one changes or leaves a period such as `7d`
// between two requests. So each page leaves a bookmark, and the next one goes on from there.
import type { Condition } from '../../../shared/corpus/indicators/publications.ts'
import type { Env } from '../../../shared/platform/env.ts'
import { logError } from '../../../shared/platform/log.ts'
import { HOUR } from '../../../shared/platform/time.ts'
import { getVault } from '../../../shared/platform/vault.ts'
import type { Search } from './search-request.ts'

const BOOKMARK_LIFETIME = 6 * HOUR

export interface Page {
  newestFirst: boolean
  /** It starts after this date added, where the page before it ended. */
  position: number | undefined
  /** The matches to pass over, where there is no position. */
  offset: number
  limit: number
  /** Notes the date added of its last match. */
  markEnd(position: number): Promise<void>
}

/** `pull` is the same for all pages of one caller's search. A numbered page holds at most `largest` matches. */
export async function openPage(
  env: Env<'CORPUS'>,
  pull: string,
  { page, limit: asked, order = '' }: Search,
  largest: number = Number.POSITIVE_INFINITY,
): Promise<Page> {
  const whole = { newestFirst: /desc$/i.test(order), position: undefined, offset: 0, markEnd: async () => {} }
  // Without a limit, the first page is all there is.
  if (!asked) return { ...whole, limit: (page ?? 1) > 1 ? 0 : Number.POSITIVE_INFINITY }
  const number = Math.max(1, page ?? 1)
  if (page === undefined) return { ...whole, limit: asked }

  const limit = Math.min(asked, largest)
  const nameOf = (one: number) => getVault(env).index('bookmark', `${one} ${pull}`)
  const find = env.CORPUS.prepare('SELECT position FROM bookmarks WHERE page = ? AND expires_at > ?')
  const position = number > 1 ? await find.bind(nameOf(number), Date.now()).first<number>('position') : null
  return {
    ...whole,
    ...(position === null ? { offset: (number - 1) * limit } : { position }),
    limit,
    async markEnd(end) {
      await env.CORPUS.prepare('INSERT OR REPLACE INTO bookmarks VALUES (?, ?, ?)')
        .bind(nameOf(number + 1), end, Date.now() + BOOKMARK_LIFETIME)
        .run()
        // A database that is full can still be read, by offsets.
        .catch((error) => logError('misp.bookmark_lost', error))
    },
  }
}

/** The rows whose `column` comes after `from` and no later than `to`, in the order of the search. */
export function between(
  { newestFirst }: { newestFirst?: boolean | undefined },
  column: string,
  from: number | undefined,
  to: number | null = null,
): Condition[] {
  const bounds: Condition[] = []
  if (from !== undefined) bounds.push([`${column} ${newestFirst ? '<' : '>'} ?`, from])
  if (to !== null) bounds.push([`${column} ${newestFirst ? '>=' : '<='} ?`, to])
  return bounds
}
