import { resolve } from 'node:path'
import { setTimeout as delay } from 'node:timers/promises'
import type { Settings } from '../../shared/platform/settings.ts'
import { MINUTE } from '../../shared/platform/time.ts'
import { type Admin, createAdmin } from '../admin.ts'
import { UsageError } from '../usage-error.ts'
import { buildService } from './build.ts'
import { describeEmail, type Email } from './emails.ts'
import { lockState } from './lock.ts'
import { type Service, startService } from './service.ts'
import { readState, updateState, withLocalSecrets } from './state.ts'

export interface Ready {
  url: string
  admin: Admin
  /** A key of the funded local account. */
  apiKey: string
}

export interface ServeOptions {
  settings: Settings
  stateDir: string
  port: number
  /** Runs once the service answers. */
  onReady(ready: Ready): Promise<void>
  /** Hears each line of the service's log. */
  onLine?(line: string): void
}

const LOCAL_CREDITS_USD = 100
const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/** Runs the service on this machine until it is told to stop. */
export async function serve({ settings: given, stateDir: folder, port, onReady, onLine }: ServeOptions): Promise<void> {
  const stateDir = resolve(folder)
  const lock = await lockState(stateDir)
  let service: Service | undefined
  try {
    const settings = withLocalSecrets(stateDir, given)
    // Log lines wait for the greeting, which they would otherwise bury.
    let held: string[] | null = []
    const onLog = (line: string) => {
      if (held) held.push(line)
      else console.log(line)
      onLine?.(line)
    }
    const onEmail = (email: Email) => console.log(describeEmail(email))
    const build = await buildService()
    service = await startService({ build, settings, stateDir, port, onLog, onEmail }).catch((error) => {
      throw /address already in use/i.test(String(error))
        ? new UsageError(`Port ${port} is in use. Choose another with --port.`)
        : error
    })
    lock.recordChildren()
    const stopping = watchForStop()

    const { url } = service
    const admin = createAdmin(url, settings.ADMIN_TOKEN ?? '')
    updateState(stateDir, { url })
    await onReady({ url, admin, apiKey: await createLocalKey(admin, stateDir) })
    for (const line of held.filter(
      (one) => !one.includes('"route":"/v1/admin/') && !one.includes('"route":"/internal/'),
    ))
      console.log(line)
    held = null

    while (!stopping.aborted) {
      service.runScheduled().catch((error) => stopping.aborted || console.error(`Scheduled work failed: ${error}`))
      await delay(MINUTE, null, { signal: stopping }).catch(() => {})
    }
  } finally {
    await service?.stop()
    lock.release()
  }
}

/** Keys are stored only as hashes, so each start prints a new one. Earlier ones stay valid, on the same account. */
async function createLocalKey(admin: Admin, stateDir: string): Promise<string> {
  type Created = { api_key: string; customer_id: string }
  const { customerId } = readState(stateDir)
  const added =
    customerId && (await admin<Created>('keys/create', { customer_id: customerId, label: 'local' }).catch(() => null))
  if (added) return added.api_key
  const created = await admin<Created>('accounts/create', {
    email: 'local@redshank.example',
    credits_usd: LOCAL_CREDITS_USD,
  })
  updateState(stateDir, { customerId: created.customer_id })
  return created.api_key
}

function watchForStop(): AbortSignal {
  const stop = new AbortController()
  for (const signal of STOP_SIGNALS) {
    // Miniflare's own listeners would exit at once, before anything is tidied.
    process.removeAllListeners(signal)
    process.on(signal, () => stop.abort())
  }
  // npm runs us through a shell, and some shells die of a signal without passing it on.
  const parent = process.ppid
  if (process.env.npm_lifecycle_event) setInterval(() => process.ppid !== parent && stop.abort(), 250).unref()
  return stop.signal
}
