import { rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Settings } from '../../shared/platform/settings.ts'
import { UsageError } from '../usage-error.ts'
import { type Deployable, splitSettings, type Target, writeConfig } from './configs.ts'
import type { Wrangler } from './wrangler.ts'

/** Runs `wrangler deploy`, which sends code, variables and secrets as one version, and returns the bundle's size. */
export async function uploadWorker(
  wrangler: Wrangler,
  worker: Deployable,
  target: Target,
  settings: Settings,
  flags: string[] = [],
): Promise<string> {
  const config = await writeConfig(wrangler.folder, worker, target, settings)
  const { secrets } = splitSettings(worker, settings)
  const secretsFile = join(wrangler.folder, `${worker.name}.secrets.json`)
  await writeFile(secretsFile, JSON.stringify(secrets), { mode: 0o600 })
  try {
    const args = ['deploy', '--config', config, '--secrets-file', secretsFile, ...flags]
    const printed = await wrangler.run(args, Object.values(secrets))
    // Where it would have asked a question, wrangler can give up and still exit with 0.
    if (!/Current Version ID|--dry-run: exiting/.test(printed)) {
      throw new UsageError(`wrangler stopped without deploying ${worker.name}. Is a gradual deployment under way?`)
    }
    return /Total Upload: ([\d.]+ \w+)/.exec(printed)?.[1] ?? 'size unknown'
  } finally {
    await rm(secretsFile, { force: true })
  }
}
