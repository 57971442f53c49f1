// The service with the simulator as its only way out, and a made-up corpus.
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { formatCurl } from '../cli/curl.ts'
import { describeChecks } from '../cli/describe-checks.ts'
import { type Ready, serve } from '../cli/runtime/serve.ts'
import { readEnvironment } from '../cli/runtime/settings.ts'
import { UsageError } from '../cli/usage-error.ts'
import type { Deployment } from '../shared/http/deployment.ts'
import type { Settings } from '../shared/platform/settings.ts'
import { cast } from './cast.ts'
import { issueCertificate } from './demo-certificates.ts'
import { stripe } from './providers/stripe.ts'
import { seedCorpus } from './seed.ts'
import { type Simulator, startSimulator } from './simulator.ts'

/** Local chains with a facilitator, and a wallet on them. */
export interface PaidDemo {
  /** To lay over the simulator's own, before the service starts. */
  settings: Settings
  /** Makes one paid call, and returns the lines that tell of it. */
  pay(serviceUrl: string): Promise<string[]>
  stop(): Promise<void>
}

const DEMO_SETTINGS: Settings = {
  FEED_SYNC: 'off',
  SIGNUP_FROM_EMAIL: 'signup@redshank.example',
}
const RECEIVER = 'hooks.example.com/'
const WATCH_CHANGED = /"route":"\/v1\/watches\/(create|update)","status":200/

export async function demo({ port, ...flags }: { port: number; state?: string; pay?: boolean }): Promise<void> {
  await using cleanUp = new AsyncDisposableStack()
  const simulator = cleanUp.adopt(await startSimulator(), ({ stop }) => stop())
  const chain = flags.pay ? cleanUp.adopt(await startChain(simulator), ({ stop }) => stop()) : null
  // Made-up data stays out of the real state folder, and real provider keys are not even read.
  const stateDir =
    flags.state ??
    cleanUp.adopt(await mkdtemp(join(tmpdir(), 'redshank-demo-')), (folder) => rm(folder, { recursive: true }))
  const { ADMIN_TOKEN, DATA_KEY, PROVIDER_LIMITS } = readEnvironment()
  const secrets = { ADMIN_TOKEN: ADMIN_TOKEN || undefined, DATA_KEY: DATA_KEY || undefined }
  const started = Promise.withResolvers<Ready>()

  await serve({
    settings: {
      ...simulator.settings,
      ...chain?.settings,
      ...secrets,
      ...DEMO_SETTINGS,
      PROVIDER_LIMITS: PROVIDER_LIMITS || 'off',
    },
    port,
    stateDir,
    onLine(line) {
      if (!WATCH_CHANGED.test(line)) return
      started.promise
        .then(({ admin }) => issueCertificate(simulator, admin))
        .catch((error) => console.error(`The demo could not log a certificate: ${error}`))
    },
    async onReady(ready) {
      simulator.state(stripe).endpoint = `${ready.url}/v1/stripe/webhook`
      simulator.serve(RECEIVER, printDelivery)
      await seedCorpus(ready.admin)
      started.resolve(ready)
      const payment = chain
        ? ['A call paid over x402:', ...(await chain.pay(ready.url)).map((line) => `  ${line}`)]
        : ['Add --pay to see a call paid over x402 on a local chain.']
      const operator = `For the operator's commands add --state ${stateDir}; the admin token is in its state.json.`
      console.log(['', ...(await greet(ready)), '', ...payment, '', operator, ''].join('\n'))
    },
  })
}

async function greet({ url, admin, apiKey }: Ready): Promise<string[]> {
  const { checks } = await admin<Deployment>('status')
  const subscriber = await admin('accounts/create', { email: 'subscriber@redshank.example', plan: 'intel_999' })
  const post = (path: string, body: object) => `  ${formatCurl(`${url}/v1/${path}`, apiKey, body)}`
  const curl = (check: string, body: object) => post(`metered/${check}`, body)
  return [
    'SIMULATED: every provider is played by a simulator on this machine, and the corpus is made up.',
    'No answer here says anything about the real world.',
    '',
    `The Redshank demo is running at ${url} (the console; the reference is at /docs). Ctrl-C stops it.`,
    '',
    `A funded key: ${apiKey}`,
    `A key with a subscription, for TAXII, MISP and reports: ${subscriber.api_key}`,
    '',
    'Flagged:',
    curl('breach', { email: cast.exposedEmail }),
    'Clean:',
    curl('breach', { email: cast.cleanEmail }),
    'No verdict, and no charge:',
    curl('sim-swap', { phone: cast.silentPhone }),
    '',
    'Watch a brand, and within seconds a certificate for a lookalike turns up here and among the findings:',
    post('webhook/configure', { webhook_url: `https://${RECEIVER}` }),
    post('watches/create', { checks: ['domain'], subjects: [cast.exposedDomain] }),
    post('findings/list', {}),
    '',
    `Top up or subscribe, with no card, at ${url}/topup.`,
    `Sign-up emails, and webhook events sent to https://${RECEIVER}, are printed here.`,
    '',
    ...describeChecks(checks),
  ]
}

async function printDelivery(request: Request): Promise<Response> {
  console.log(`\n${request.url} received:\n  ${await request.text()}\n`)
  return new Response(null, { status: 204 })
}

async function startChain(simulator: Simulator): Promise<PaidDemo> {
  const module = await import(new URL('./chains/paid-demo.ts', import.meta.url).href).catch((error) => {
    if (error.code !== 'ERR_MODULE_NOT_FOUND') throw error
    throw new UsageError(
      '--pay needs the local chains, which come with a clone of the repository and not with the package.',
    )
  })
  return module.startPaidDemo(simulator)
}
