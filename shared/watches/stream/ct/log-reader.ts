import type { FeedRun } from '../../../corpus/feeds/feed.ts'
import { TILE_WIDTH } from '../../../engines/ct/tiles.ts'
import { DAY, SECOND } from '../../../platform/time.ts'
import type { Hits } from '../hits.ts'
import { LogClient } from './log-client.ts'
import { addGap, closeGap, type LogState } from './log-state.ts'

/** About five hours of a busy log. Further behind than this, today's names matter more than the backlog. */
const MOST_BEHIND = 5_000_000
const TILES_AT_ONCE = 6
/** The syncs in which a tile that was passed over is asked for again. */
const TRIES = 10

/** Takes one log from its cursor to the checkpoint that it has at the start of a sync. It changes `log` as it goes. */
export class LogReader {
  /** Entries read. */
  records = 0
  readonly #run: FeedRun
  readonly #url: string
  readonly #log: LogState
  readonly #hits: Hits
  readonly #client: LogClient

  constructor(run: FeedRun, url: string, log: LogState, hits: Hits) {
    this.#run = run
    this.#url = url
    this.#log = log
    this.#hits = hits
    this.#client = new LogClient(run, url)
  }

  get hasMore(): boolean {
    const { position, size, error } = this.#log
    return !error && (position ?? 0) < (size ?? 0)
  }

  /** Reads the checkpoint, and tries again what earlier syncs passed over. */
  async start(): Promise<void> {
    const log = this.#log
    if (Date.now() < log.retryAt) return
    const checkpoint = await this.#client.readSize()
    if ('fault' in checkpoint) return this.#stop(checkpoint.fault)

    // A cache may serve an older checkpoint than the last.
    const size = Math.max(checkpoint.size, log.position ?? 0)
    const start = log.position ?? size
    const isLost = size - start > MOST_BEHIND
    if (isLost) addGap(log, { start, end: size, reason: 'The log was too far ahead to catch up.', triesLeft: 0 })
    Object.assign(log, { size, error: null })
    this.#moveTo(isLost ? size : start)

    const retries = log.gaps
      .filter(({ triesLeft }) => triesLeft > 0)
      .map(async (gap) => {
        const fault = await this.#readFrom(gap.start)
        if (!fault) closeGap(log, gap)
        else if (!this.#client.throttling) gap.triesLeft--
      })
    await Promise.all(retries)
    if (this.#client.throttling) this.#stop(this.#client.throttling.reason)
  }

  /**
   * Reads the next few tiles. One that fails is passed over only if a later one can be read: otherwise the log is out
   * of order, and the cursor waits for it.
   */
  async step(): Promise<void> {
    const log = this.#log
    const size = log.size ?? 0
    const getEnd = (start: number) => Math.min(size, start - (start % TILE_WIDTH) + TILE_WIDTH)
    const starts: number[] = []
    for (let at = log.position ?? size; at < size && starts.length < TILES_AT_ONCE; at = getEnd(at)) starts.push(at)
    const faults = await Promise.all(starts.map((start) => this.#readFrom(start)))

    const mayAskHead = faults.every(Boolean) && getEnd(starts.at(-1) ?? size) < size
    const isHeadSound = mayAskHead && !(await this.#client.readTile(Math.floor((size - 1) / TILE_WIDTH), size)).fault
    const lastPassed = isHeadSound ? starts.length : faults.lastIndexOf(null)
    for (const [at, start] of starts.entries()) {
      const fault = faults[at]
      if (fault && (at > lastPassed || this.#client.throttling)) {
        // After a sound tile, the next step finds out whether this one is a hole.
        return at === 0 || this.#client.throttling ? this.#stop(fault) : undefined
      }
      if (fault) addGap(log, { start, end: getEnd(start), reason: `The log ${fault}.`, triesLeft: TRIES })
      else this.records += getEnd(start) - start
      this.#moveTo(getEnd(start))
    }
  }

  /** Matches the entries from `start` to the end of its tile, and returns the tile's fault. */
  async #readFrom(start: number): Promise<string | null> {
    const size = this.#log.size ?? 0
    const { entries, fault } = await this.#client.readTile(Math.floor(start / TILE_WIDTH), size)
    const offset = start % TILE_WIDTH
    entries.slice(offset, offset + size - start).forEach((names, at) => {
      if (names) this.#hits.add(names, 'ct', { log: this.#url, log_index: start + at })
      else if (!fault) this.#run.skipped++
    })
    return fault
  }

  #moveTo(position: number): void {
    const log = this.#log
    if (position !== log.position && position === log.size) log.caughtUpAt = this.#run.startedAt
    log.position = position
  }

  #stop(fault: string): void {
    const { throttling } = this.#client
    this.#log.error = `The log ${throttling?.reason ?? fault}.`
    if (throttling?.retryAfter) this.#log.retryAt = Date.now() + Math.min(throttling.retryAfter * SECOND, DAY)
  }
}
