import { cp, mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Build } from '../../cli/runtime/build.ts'
import type { Email } from '../../cli/runtime/emails.ts'
import { migrate, runWorkers } from '../../cli/runtime/service.ts'
import type { Settings } from '../../shared/platform/settings.ts'
import { randomHex } from '../../shared/platform/vault.ts'
import { stripe } from '../../simulator/providers/stripe.ts'
import { seedCorpus } from '../../simulator/seed.ts'
import { type Simulator, startSimulator } from '../../simulator/simulator.ts'
import { addSqlWorker, runSql } from './sql-worker.ts'

export interface StackOptions {
  /** Over the simulator's own. An empty value unsets a setting. */
  settings?: Settings
  /** Load the demo corpus. */
  seed?: boolean
  /** A state folder that this build has migrated. A copy of it spares running the migrations. */
  migratedState?: string
  /** Runs before the service starts. */
  prepare?(simulator: Simulator): void
}

export interface Answer {
  status: number
  headers: Headers
  body: any
  /** `body.data` */
  data: any
}

export type Stack = Awaited<ReturnType<typeof startStack>>
export type Customer = Awaited<ReturnType<Stack['createCustomer']>>

/** The whole service on workerd, behind its gateway, with the simulator as its only way out. */
export async function startStack(build: Build, options: StackOptions = {}) {
  const simulator = await startSimulator()
  options.prepare?.(simulator)
  const stateDir = await mkdtemp(join(tmpdir(), 'redshank-state-'))
  const logs: string[] = []
  let settings: Settings = {
    ADMIN_TOKEN: randomHex(16),
    DATA_KEY: randomHex(32),
    PROVIDER_LIMITS: 'off',
    FEED_SYNC: 'off',
    ...simulator.settings,
    ...options.settings,
  }
  const onLog = (line: string) => {
    logs.push(line)
    if (process.env.SHOW_LOGS) console.log(line)
  }
  const emails: Email[] = []
  const fixed = { build: addSqlWorker(build), stateDir, onLog, onEmail: (email: Email) => emails.push(email) }
  await (options.migratedState ? cp(options.migratedState, stateDir, { recursive: true }) : migrate(fixed))
  let service = await runWorkers({ ...fixed, settings, port: 0 })
  const { url } = service
  simulator.state(stripe).endpoint = `${url}/v1/stripe/webhook`

  /** A string or bytes are sent as they are, anything else as JSON. */
  async function post(path: string, body: unknown = {}, headers: Record<string, string> = {}): Promise<Answer> {
    const response = await fetch(url + path, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...headers },
      body: typeof body === 'string' || body instanceof Uint8Array ? body : JSON.stringify(body),
    })
    const text = await response.text()
    const parsed = response.headers.get('content-type')?.includes('json') ? JSON.parse(text) : text
    return { status: response.status, headers: response.headers, body: parsed, data: parsed.data }
  }

  const postAsAdmin = (route: string, body?: unknown) =>
    post(`/v1/admin/${route}`, body, { authorization: `Bearer ${settings.ADMIN_TOKEN}` })

  /** The `data` of an operator's route that must succeed. */
  async function admin(route: string, body?: unknown) {
    const answer = await postAsAdmin(route, body)
    if (answer.status !== 200) throw new Error(`${route} answered ${answer.status}: ${answer.body.error}`)
    return answer.data
  }

  const query = (binding: 'ACCOUNTS' | 'CORPUS', sql: string, ...values: unknown[]) =>
    runSql(service.miniflare, { binding, sql, values })

  /** By default with $100 and no free calls, so that every charge shows in the balance. */
  async function createCustomer(account: Record<string, unknown> = {}) {
    const email = `owner-${randomHex(4)}@customer.example`
    const created = await admin('accounts/create', { email, credits_usd: 100, free_calls: 0, ...account })
    const call = (path: string, body?: unknown, headers = {}) =>
      post(path, body, { 'x-rs-api-key': created.api_key, ...headers })
    return {
      id: created.customer_id as string,
      key: created.api_key as string,
      post: call,
      check: (name: string, body?: unknown, headers = {}) => call(`/v1/metered/${name}`, body, headers),
      info: async () => (await call('/v1/account/info')).data,
      charges: () =>
        query(
          'ACCOUNTS',
          `SELECT * FROM ledger WHERE account_id = ? AND kind = 'charge' ORDER BY seq`,
          created.customer_id,
        ),
    }
  }

  if (options.seed) await seedCorpus(admin)

  return {
    url,
    simulator,
    stateDir,
    logs,
    emails,
    post,
    postAsAdmin,
    admin,
    query,
    createCustomer,
    getSettings: () => settings,
    getMiniflare: () => service.miniflare,
    runScheduled: () => service.runScheduled(),
    evict: (className: string, name: string) =>
      service.miniflare.unsafeEvictDurableObject('redshank-objects', className, { name }),
    /** Kills workerd and starts it again on the same state and port. */
    async restart(changes: Settings = {}) {
      await service.stop()
      settings = { ...settings, ...changes }
      service = await runWorkers({ ...fixed, settings, port: Number(new URL(url).port) })
    },
    async stop() {
      await service.stop()
      await simulator.stop()
      await rm(stateDir, { recursive: true, force: true })
    },
  }
}
