import type { VNode } from 'preact'
import type { Watch } from '../../../client/index.ts'
import { countOf } from '../../../shared/platform/count-of.ts'
import { getWatchTitle } from '../watches/status.tsx'

/** Why a watch may have findings that nobody has seen yet. */
export function listGaps({ state, progress: { total, pending, unknown } }: Watch): string[] {
  return [
    state === 'paused' && 'it is paused',
    total === 0 && 'it has no subjects',
    pending > 0 && `${countOf(pending, 'check is', 'checks are')} waiting`,
    unknown > 0 && `${countOf(unknown, 'check has', 'checks have')} no verdict`,
  ].filter((gap) => gap !== false)
}

export function Coverage({ watches }: { watches: Watch[] }): VNode | null {
  const incomplete = watches.filter((watch) => listGaps(watch).length > 0)
  if (incomplete.length === 0) return null
  return (
    <div class="caution">
      <b>Not everything has been checked, so there may be more.</b>
      {incomplete.map((watch) => (
        <p key={watch.watch_id}>
          <a href={`#watches/${watch.watch_id}`}>
            <bdi>{getWatchTitle(watch)}</bdi>
          </a>
          : {listGaps(watch).join(', and ')}.
        </p>
      ))}
    </div>
  )
}
