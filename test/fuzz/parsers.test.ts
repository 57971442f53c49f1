// The parsers run in a thread of their own, which has the heap of an isolate and can be stopped in the middle of a loop.
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Worker } from 'node:worker_threads'
import { afterAll, expect, test } from 'vitest'
import { sleep } from '../../shared/platform/time.ts'
import { FIELDS, parsers } from './parsers.ts'
import { TIMEOUT as timeout } from './runs.ts'

/** Of the thread's own processor time, which a loaded machine does not use up. */
const HANG_SECONDS = 20

const folder = await mkdtemp(join(tmpdir(), 'redshank-fuzz-'))
let thread: Worker | undefined

function startThread(): Worker {
  const options = { workerData: { folder }, resourceLimits: { maxOldGenerationSizeMb: 128 }, stderr: true }
  const started = new Worker(new URL('parser-thread.ts', import.meta.url), options)
  // The importer reports each rejected row there.
  started.stderr.resume()
  return started
}

afterAll(async () => {
  await thread?.terminate()
  await rm(folder, { recursive: true })
})

/** What went wrong, if anything. */
async function fuzz(worker: Worker, name: string, signal: AbortSignal): Promise<string | undefined> {
  let state: { trying?: string; isDone?: boolean; failure?: string } = {}
  worker.removeAllListeners('message').removeAllListeners('error')
  worker.on('message', (message) => (state = message))
  worker.on('error', (error) => (state = { isDone: true, failure: `${error}, at ${state.trying}` }))
  worker.postMessage(name)
  for (let watched = state, since = 0; !state.isDone; await sleep(20)) {
    const { user = 0 } = await worker.cpuUsage().catch(() => ({}))
    if (state !== watched || since === 0) [watched, since] = [state, user]
    if (user - since > HANG_SECONDS * 1e6 || signal.aborted) return `It hangs at ${state.trying}`
  }
  return state.failure
}

test.for([...Object.keys(parsers), FIELDS])(
  '%s: damaged or stretched, it is read or refused',
  { timeout },
  async (name, { signal }) => {
    thread ??= startThread()
    const failure = await fuzz(thread, name, signal)
    if (failure) {
      void thread.terminate()
      thread = undefined
    }
    if (failure) expect.fail(failure)
  },
)
