import { type Client, RedshankError, type Watch } from '../../client/index.ts'
import { MINUTE, SECOND, sleep } from '../../shared/platform/time.ts'
import { clearProgress, showProgress, warn } from '../output.ts'
import { describeProgress } from '../watches/describe.ts'

const LONGEST_POLL = 3 * SECOND
/** Where no terminal shows the progress, a log gets a line at most this often. */
const LOG_INTERVAL = 10 * SECOND
/** It outlasts a restart of the service. */
const LONGEST_SILENCE = MINUTE

/** Shows a watch's progress until its run has ended or is paused. */
export async function follow(client: Client, watchId: string): Promise<Watch> {
  let heardAt = Date.now()
  let logged = { at: Date.now(), line: '' }
  for (let wait = SECOND / 4; ; wait = Math.min(1.5 * wait, LONGEST_POLL)) {
    const watch = await client.watches.get(watchId).catch((error) => {
      if (!(error instanceof RedshankError && error.retryable) || Date.now() - heardAt > LONGEST_SILENCE) throw error
      showProgress('Waiting for the service.')
    })
    if (watch) {
      heardAt = Date.now()
      if (watch.state !== 'running') {
        clearProgress()
        return watch
      }
      const line = describeProgress(watch)
      showProgress(line)
      if (!process.stderr.isTTY && line !== logged.line && heardAt - logged.at >= LOG_INTERVAL) {
        warn(line)
        logged = { at: heardAt, line }
      }
    }
    await sleep(wait)
  }
}
