import { execFile } from 'node:child_process'
import { addAbortListener } from 'node:events'
import { mkdtemp, rm } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { promisify, stripVTControlCharacters } from 'node:util'
import { listSetting, settingDefinitions } from '../../shared/platform/settings.ts'
import { UsageError } from '../usage-error.ts'

export type Environment = Record<string, string | undefined>

export interface Wrangler extends AsyncDisposable {
  /** Temporary and private. wrangler runs there, so it finds no `.env` and leaves its own files nowhere else. */
  folder: string
  /** Returns what it printed. If it fails, its words are passed on without any of `secrets`. */
  run(args: string[], secrets?: string[]): Promise<string>
}

export async function openWrangler(environment: Environment, signal?: AbortSignal): Promise<Wrangler> {
  const folder = await mkdtemp(join(tmpdir(), 'redshank-deploy-'))
  const program = join(dirname(createRequire(import.meta.url).resolve('wrangler/package.json')), 'bin/wrangler.js')
  const env = {
    ...Object.fromEntries(Object.entries(environment).filter(([name]) => !(name in settingDefinitions))),
    NO_COLOR: '1',
    NODE_COMPILE_CACHE: join(folder, 'compiled'),
    WRANGLER_SEND_METRICS: 'false',
    WRANGLER_SEND_ERROR_REPORTS: 'false',
    WRANGLER_NO_SKILLS_UPDATE_PROMPTS: 'true',
    // The banner is what checks for updates.
    WRANGLER_HIDE_BANNER: 'true',
    // Its log file would repeat the token that `auth token` prints.
    WRANGLER_WRITE_LOGS: 'false',
    WRANGLER_LOG: 'log',
  }

  const run: Wrangler['run'] = async (args, secrets = []) => {
    signal?.throwIfAborted()
    const hide = (text: string) =>
      [...secrets, ...secrets.flatMap(listSetting)].reduce((rest, secret) => rest.replaceAll(secret, '(hidden)'), text)
    const running = promisify(execFile)(process.execPath, [program, ...args], { cwd: folder, env })
    running.child.stdin?.end()
    // execFile's own `signal` would not wait for it to end, and it would write to the folder after its removal.
    using _ = signal && addAbortListener(signal, () => running.child.kill())
    try {
      const { stdout } = await running
      signal?.throwIfAborted()
      return stdout
    } catch (error) {
      signal?.throwIfAborted()
      const { stderr, message } = error as Error & { stderr?: string }
      throw new UsageError(`wrangler ${args[0]} failed:\n${hide(stripVTControlCharacters(stderr?.trim() || message))}`)
    }
  }
  return { folder, run, [Symbol.asyncDispose]: () => rm(folder, { recursive: true, force: true, maxRetries: 3 }) }
}
