import { join } from 'node:path'
import { convertV4MiniflareOptions, Miniflare, type V4WorkerOptions } from 'miniflare'
import type { Settings } from '../../shared/platform/settings.ts'
import type { Build, BuiltWorker } from './build.ts'
import { bundleWorker } from './bundle.ts'
import { catchEmails, type Email } from './emails.ts'
import { GATEWAY, pickSettings, ROOT } from './workers.ts'

export interface ServiceOptions {
  build: Build
  settings: Settings
  stateDir: string
  /** 0 takes a free one. */
  port: number
  onLog(line: string): void
  /** Locally the email binding sends nothing, and hands its messages to this. */
  onEmail?(email: Email): void
}

export interface Service {
  /** The gateway's address, without a trailing slash. */
  url: string
  miniflare: Miniflare
  /** Runs what Cloudflare's cron runs each minute. */
  runScheduled(): Promise<void>
  stop(): Promise<void>
}

/** Migrates the databases, then runs the Workers on them. */
export async function startService(options: ServiceOptions): Promise<Service> {
  await migrate(options)
  return runWorkers(options)
}

/** Runs every Worker on workerd, with the gateway on loopback. The databases must have been migrated. */
export async function runWorkers(options: ServiceOptions): Promise<Service> {
  const { build, settings, port } = options
  const miniflare = launch(
    build.workers.map((worker) => toWorkerOptions(worker, settings, port)),
    options,
  )
  try {
    // The direct socket bypasses Miniflare's own entry Worker, which is slow and can reach any of ours.
    const { origin } = await miniflare.unsafeGetDirectURL(GATEWAY)
    const runScheduled = async () => {
      for (const { name } of build.workers.filter((worker) => worker.hasCron)) {
        const headers = { 'MF-Route-Override': name }
        await (await miniflare.dispatchFetch('http://localhost/cdn-cgi/local/scheduled', { headers })).text()
      }
    }
    return { url: origin, miniflare, runScheduled, stop: () => miniflare.dispose() }
  } catch (error) {
    await miniflare.dispose().catch(() => {})
    throw error
  }
}

function launch(
  workers: V4WorkerOptions[],
  { stateDir, onLog, onEmail }: Pick<ServiceOptions, 'stateDir' | 'onLog' | 'onEmail'>,
): Miniflare {
  return new Miniflare(
    convertV4MiniflareOptions({
      workers,
      cf: false,
      host: '127.0.0.1',
      port: 0,
      resourcePersistencePath: join(stateDir, 'storage'),
      log: onEmail && catchEmails(onEmail),
      unsafeTriggerHandlers: true,
      handleStructuredLogs: ({ message }) => onLog(message),
    }),
  )
}

function asModules(name: string, script: string) {
  return {
    modulesRoot: ROOT,
    modules: [{ type: 'ESModule' as const, path: join(ROOT, `${name}.js`), contents: script }],
  }
}

function toWorkerOptions(worker: BuiltWorker, settings: Settings, port: number): V4WorkerOptions {
  return {
    ...worker.options,
    ...asModules(worker.name, worker.script),
    name: worker.name,
    bindings: pickSettings(worker, settings),
    ...(worker.name === GATEWAY && { unsafeDirectSockets: [{ host: '127.0.0.1', port }] }),
  } as V4WorkerOptions
}

/** Applies the migrations that the state folder's databases lack. No Worker may be running on them. */
export async function migrate(options: Pick<ServiceOptions, 'build' | 'stateDir' | 'onLog'>): Promise<void> {
  const { build } = options
  const { compatibilityDate, d1Databases } =
    build.workers.find((worker) => worker.name === 'redshank-jobs')?.options ?? {}
  const script = await bundleWorker(join(ROOT, 'cli/runtime/migrator.ts'))
  const migrator = launch(
    [{ name: 'migrator', ...asModules('migrator', script), compatibilityDate, d1Databases }],
    options,
  )
  try {
    const body = JSON.stringify(build.migrations)
    const response = await migrator.dispatchFetch('http://localhost/', { method: 'POST', body })
    if (!response.ok) throw new Error(await response.text())
  } finally {
    await migrator.dispose()
  }
}
