import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { listSetting, type Settings } from '../../shared/platform/settings.ts'
import { randomHex } from '../../shared/platform/vault.ts'

export const DEFAULT_STATE_DIR = '.redshank'

/** What a local service keeps beside its databases. It holds no API key. */
export interface LocalState {
  ADMIN_TOKEN?: string
  DATA_KEY?: string
  /** The account whose key is printed at start. */
  customerId?: string
  /** Where the service last listened, for the other commands. */
  url?: string
}

export function readState(stateDir: string): LocalState {
  const file = join(stateDir, 'state.json')
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {}
}

export function updateState(stateDir: string, changes: LocalState): void {
  const file = join(stateDir, 'state.json')
  mkdirSync(stateDir, { recursive: true, mode: 0o700 })
  // The file holds the only copy of the data key, so it is never left half written.
  writeFileSync(`${file}.new`, `${JSON.stringify({ ...readState(stateDir), ...changes }, null, 2)}\n`, {
    mode: 0o600,
    flush: true,
  })
  renameSync(`${file}.new`, file)
}

/** Generates and keeps the secrets that are unset. A generated data key stays readable after one is set. */
export function withLocalSecrets(stateDir: string, settings: Settings): Settings {
  const kept = readState(stateDir)
  for (const name of ['ADMIN_TOKEN', 'DATA_KEY'] as const) {
    if (!settings[name]) kept[name] ??= randomHex(32)
  }
  updateState(stateDir, kept)
  const DATA_KEY = settings.DATA_KEY ?? kept.DATA_KEY
  const previous = [...listSetting(settings.DATA_KEY_PREVIOUS), kept.DATA_KEY].filter((key) => key && key !== DATA_KEY)
  return {
    ...settings,
    ADMIN_TOKEN: settings.ADMIN_TOKEN ?? kept.ADMIN_TOKEN,
    DATA_KEY,
    DATA_KEY_PREVIOUS: previous.join(','),
  }
}
