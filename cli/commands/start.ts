import type { Deployment } from '../../shared/http/deployment.ts'
import { isOff } from '../../shared/platform/settings.ts'
import { randomHex } from '../../shared/platform/vault.ts'
import { formatCurl } from '../curl.ts'
import { describeChecks } from '../describe-checks.ts'
import { serve } from '../runtime/serve.ts'
import { readSettings } from '../runtime/settings.ts'
import { DEFAULT_STATE_DIR } from '../runtime/state.ts'

interface Flags {
  port: number
  state?: string
  sync: boolean
}

export async function start({ port, state = DEFAULT_STATE_DIR, sync }: Flags): Promise<void> {
  const settings = { ...readSettings(), ...(!sync && { FEED_SYNC: 'off' }) }

  await serve({
    settings,
    port,
    stateDir: state,
    async onReady({ url, admin, apiKey }) {
      const { checks } = await admin<Deployment>('status')
      const lines = [
        `Redshank is running at ${url} (the console; the reference is at /docs). Ctrl-C stops it.`,
        '',
        `A funded local key: ${apiKey}`,
        '',
        'This check needs no network and no provider key:',
        `  ${formatCurl(`${url}/v1/metered/secret-scan-text`, apiKey, { content: `DATABASE_URL=postgres://app:${randomHex(8)}@db.internal/app` })}`,
        '',
        ...describeChecks(checks),
        '',
        isOff(settings.FEED_SYNC)
          ? 'Feeds are not being synced. `npx redshank feeds sync` loads them.'
          : 'Feeds are syncing in the background, and checks become available as they load: see `npx redshank status`.',
        `State, the admin token included, is kept in ${state}.`,
      ]
      console.log(`\n${lines.join('\n')}\n`)
    },
  })
}
