import { SECOND, sleep } from '../../shared/platform/time.ts'
import { warn } from '../output.ts'

/** Shorter waits than this are not each announced. */
const QUIET = 10 * SECOND

/** What the calls of one command share of waiting for a budget: when one has to wait, all do. */
export class Patience {
  readonly #mostMs: number
  #resumeAt = 0
  #toldAt = 0
  /** Since when no call has been answered. */
  #stalledSince: number | undefined
  #hasGivenUp = false

  constructor(mostSeconds: number) {
    this.#mostMs = mostSeconds * SECOND
  }

  async awaitTurn(): Promise<void> {
    while (this.#resumeAt > Date.now()) await sleep(this.#resumeAt - Date.now())
  }

  noteAnswer(): void {
    this.#stalledSince = undefined
  }

  /** Whether the call should be sent again, once its turn has come. */
  agreesToWait(seconds: number): boolean {
    const until = Date.now() + seconds * SECOND
    this.#stalledSince ??= Date.now()
    if (until - this.#stalledSince > this.#mostMs) {
      if (!this.#hasGivenUp && this.#mostMs > 0)
        warn(`Not waiting ${seconds} s more, which is past --max-wait. \`redshank audit\` waits in the background.`)
      this.#hasGivenUp = true
      return false
    }
    if (Date.now() >= Math.max(this.#resumeAt, this.#toldAt + QUIET)) {
      warn(`Waiting ${seconds} s, since a provider or the service takes no more for now. This costs nothing.`)
      this.#toldAt = Date.now()
    }
    this.#resumeAt = Math.max(this.#resumeAt, until)
    return true
  }
}
