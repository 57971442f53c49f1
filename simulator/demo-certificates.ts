import { LOGGED_LOOKALIKE } from './lookalikes.ts'
import { ctLogs } from './providers/name-streams.ts'
import { type Admin, syncFeeds } from './seed.ts'
import type { Simulator } from './simulator.ts'

/** Logs a certificate for a lookalike of example.com, and has the logs read without waiting for the service's minute. */
export async function issueCertificate(simulator: Simulator, admin: Admin): Promise<void> {
  // A log is followed from where it stood at the first sync.
  await syncFeeds(admin, { feed: 'ct' })
  simulator.state(ctLogs).get('alder')?.add([LOGGED_LOOKALIKE.host])
  await admin('feeds/sync', { feed: 'ct' })
}
