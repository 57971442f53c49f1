import { setTimeout as delay } from 'node:timers/promises'
import { SECOND } from '../shared/platform/time.ts'
import { LOGGED_LOOKALIKE } from './lookalikes.ts'
import { ctLogs } from './providers/name-streams.ts'
import type { Admin } from './seed.ts'
import type { Simulator } from './simulator.ts'

const PAUSE = 2 * SECOND

/**
 * While some brand is watched, logs a certificate for a lookalike again and again, and has the logs read sooner than
 * the service's minute would. Each watch hears of it once.
 */
export async function issueCertificates(simulator: Simulator, admin: Admin, stopping: AbortSignal): Promise<void> {
  const takeTurn = async () => {
    const feeds = (await admin('status')).feeds as { name: string; state: string }[]
    if (feeds.some(({ name, state }) => name === 'ct' && ['disabled', 'running'].includes(state))) return
    simulator.state(ctLogs).get('alder')?.add([LOGGED_LOOKALIKE.host])
    await admin('feeds/sync', { feed: 'ct' })
  }
  // The service stops before this loop does, so a turn may fail.
  while (!stopping.aborted)
    await delay(PAUSE, null, { signal: stopping })
      .then(takeTurn)
      .catch(() => {})
}
