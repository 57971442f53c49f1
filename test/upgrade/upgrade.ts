import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Miniflare } from 'miniflare'
import { vi } from 'vitest'
import { startService } from '../../cli/runtime/service.ts'
import { withLocalSecrets } from '../../cli/runtime/state.ts'
import { stripe } from '../../simulator/providers/stripe.ts'
import { startSimulator } from '../../simulator/simulator.ts'
import { loadBuild } from '../support/use-stack.ts'
import { buildRelease } from './release.ts'

export type Upgrade = Awaited<ReturnType<typeof startRelease>>

/** It writes with the release, and returns what must hold under today's code. */
export type UpgradeCase = (service: Upgrade) => Promise<() => Promise<void>>

/** For a case's first half, which runs in a hook, where `eventually` cannot. */
export const waitFor = (assert: () => unknown) => vi.waitFor(assert, { timeout: 45_000, interval: 100 })

const JOBS = 'redshank-jobs'
const HELD = 'held message '
const UNRATIONED =
  'xposedornot hudsonrock webrisk crtsh certspotter virustotal goplus tonapi nvd github github-repositories huggingface'

const SETTINGS = {
  FEED_SYNC: 'off',
  OPEN_DAILY_CAP: '3',
  SIGNUP_FROM_EMAIL: 'signup@redshank.example',
  PROVIDER_LIMITS: JSON.stringify({
    ...Object.fromEntries(UNRATIONED.split(' ').map((provider) => [provider, 'off'])),
    hibp: { per_minute: 1000 },
    twilio: { per_day: 5 },
  }),
}

/**
 * Runs the release, until `upgrade` kills it and starts today's code on its state folder and its port. Requests are
 * made by the release's own test client throughout, as a customer's program would outlive an upgrade.
 */
export async function startRelease(cleanUp: AsyncDisposableStack) {
  const folder = cleanUp.adopt(await mkdtemp(join(tmpdir(), 'redshank-release-')), (path) =>
    rm(path, { recursive: true }),
  )
  const { load, build } = await buildRelease(folder)
  const simulator = cleanUp.adopt(await startSimulator(), ({ stop }) => stop())
  const settings = { ...simulator.settings, ...SETTINGS }
  const stack = await load('test/support/stack.ts').startStack(withQueueSwitch(build), { settings })
  cleanUp.defer(async () => {
    await stack.simulator.stop()
    await rm(stack.stateDir, { recursive: true })
  })
  let miniflare: Miniflare = stack.getMiniflare()
  let stop = () => miniflare.dispose()
  cleanUp.defer(() => stop())

  const { url, stateDir } = stack as { url: string; stateDir: string }
  const { ADMIN_TOKEN, DATA_KEY } = stack.getSettings()
  load('cli/runtime/state.ts').updateState(stateDir, { ADMIN_TOKEN, DATA_KEY })
  simulator.state(stripe).endpoint = `${url}/v1/stripe/webhook`
  await load('test/simulator/seed.ts').seedCorpus(stack.admin)

  const service = {
    url,
    stateDir,
    simulator,
    load,
    post: stack.post,
    admin: stack.admin,
    /** Its `charges` works only before the upgrade. */
    createCustomer: stack.createCustomer,
    /** What the release has emailed. */
    emails: stack.emails as { text: string }[],
    /** The release's OpenAPI document. */
    document: (await (await fetch(`${url}/openapi.json`)).json()) as any,
    isUpgraded: false,
    /** What today's code has logged. */
    logs: [] as string[],

    async query(binding: 'ACCOUNTS' | 'CORPUS', sql: string, ...values: unknown[]): Promise<any[]> {
      const statement = (await miniflare.getD1Database(binding, JOBS)).prepare(sql)
      return (await statement.bind(...values).all()).results
    },

    /** The minute cron of today's code. */
    runScheduled: (): Promise<void> => Promise.reject(new Error('The service has not been upgraded.')),

    /** From now on the release handles no queued message. */
    async holdQueues() {
      await (await (await miniflare.getWorker(JOBS)).fetch('http://localhost/')).text()
    },

    listHeld: (): { queue: string; body: any }[] =>
      stack.logs.flatMap((line: string) => (line.startsWith(HELD) ? JSON.parse(line.slice(HELD.length)) : [])),

    async send(queue: string, body: unknown) {
      await (await miniflare.getQueueProducer(queue === 'redshank-feeds' ? 'FEED_JOBS' : 'JOBS', JOBS)).send(body)
    },

    async upgrade() {
      const options = { build: await loadBuild(), stateDir, port: Number(new URL(url).port) }
      await stop()
      stop = async () => {}
      service.isUpgraded = true
      const onLog = (line: string) => service.logs.push(line) && process.env.SHOW_LOGS && console.log(line)
      const today = await startService({ ...options, settings: withLocalSecrets(stateDir, settings), onLog })
      miniflare = today.miniflare
      stop = today.stop
      service.runScheduled = today.runScheduled
    },
  }
  return service
}

/** A local queue dies with its process. So once it is asked to, the consumer logs its messages instead of working. */
function withQueueSwitch(build: any) {
  const wrap = (script: string) =>
    script.replace(
      /export \{\s*(\w+) as default\s*\};/,
      `let isHolding = false
      export default {
        ...$1,
        fetch: () => new Response(String(isHolding = true)),
        queue(batch, ...rest) {
          if (!isHolding) return $1.queue(batch, ...rest)
          for (const { body } of batch.messages) console.log('${HELD}' + JSON.stringify({ queue: batch.queue, body }))
        },
      }`,
    )
  const workers = build.workers.map((one: any) => (one.name === JOBS ? { ...one, script: wrap(one.script) } : one))
  return { ...build, workers }
}
