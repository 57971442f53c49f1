// The service with the simulator as its only way out, and a made-up corpus.
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { formatCurl } from '../../cli/curl.ts'
import { describeChecks } from '../../cli/describe-checks.ts'
import { runCommand } from '../../cli/run.ts'
import { parsePort, serve } from '../../cli/runtime/serve.ts'
import { readEnvironment } from '../../cli/runtime/settings.ts'
import type { Deployment } from '../../shared/http/deployment.ts'
import { cast } from './cast.ts'
import { seedCorpus } from './seed.ts'
import { startSimulator } from './simulator.ts'

async function demo(args: string[]): Promise<number> {
  const { values } = parseArgs({
    args,
    options: { port: { type: 'string' }, state: { type: 'string' }, 'no-sync': { type: 'boolean' } },
  })
  const port = parsePort(values.port)
  // Made-up data never goes near a real state folder, and real provider keys are not even read.
  const stateDir = values.state ?? (await mkdtemp(join(tmpdir(), 'redshank-demo-')))
  const { ADMIN_TOKEN, DATA_KEY } = readEnvironment()
  const simulator = await startSimulator()
  try {
    await serve({
      settings: {
        ...simulator.settings,
        ADMIN_TOKEN: ADMIN_TOKEN || undefined,
        DATA_KEY: DATA_KEY || undefined,
        PROVIDER_LIMITS: 'off',
        FEED_SYNC: 'off',
      },
      port,
      stateDir,
      async onReady({ url, admin, apiKey }) {
        await seedCorpus(admin)
        const { checks } = await admin<Deployment>('status')
        const curl = (check: string, body: object) => `  ${formatCurl(`${url}/v1/metered/${check}`, apiKey, body)}`
        const lines = [
          'SIMULATED: every provider is played by a simulator on this machine, and the corpus is made up.',
          'No answer here says anything about the real world.',
          '',
          `The Redshank demo is running at ${url} (the console; the reference is at /docs). Ctrl-C stops it.`,
          '',
          `A funded key: ${apiKey}`,
          '',
          'Flagged:',
          curl('breach', { email: cast.exposedEmail }),
          'Clean:',
          curl('breach', { email: cast.cleanEmail }),
          'No verdict, and no charge:',
          curl('sim-swap', { phone: cast.silentPhone }),
          '',
          ...describeChecks(checks),
          '',
          `For the operator's commands, add --state ${stateDir}; the admin token is in its state.json.`,
        ]
        console.log(`\n${lines.join('\n')}\n`)
      },
    })
  } finally {
    await simulator.stop()
    if (!values.state) await rm(stateDir, { recursive: true, force: true })
  }
  return 0
}

await runCommand(demo, process.argv.slice(3))
