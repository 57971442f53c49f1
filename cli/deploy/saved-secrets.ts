import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { parseEnv } from 'node:util'
import type { Settings } from '../../shared/platform/settings.ts'

export type SavedSecrets = Pick<Settings, 'ADMIN_TOKEN' | 'DATA_KEY'>

/** Apart from `.env`, which local runs read, and from the local state folder, which people delete. */
export function getSecretsFile(workingFolder: string, accountId: string): string {
  return join(workingFolder, '.redshank-deploy', `${accountId}.env`)
}

export function readSavedSecrets(file: string): SavedSecrets {
  return existsSync(file) ? parseEnv(readFileSync(file, 'utf8')) : {}
}

/** They are on the disk when this returns. */
export function saveSecrets(file: string, secrets: SavedSecrets): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 })
  writeFileSync(join(dirname(file), '.gitignore'), '*\n')
  const lines = Object.entries({ ...readSavedSecrets(file), ...secrets }).map(([name, value]) => `${name}=${value}\n`)
  writeFileSync(`${file}.new`, lines.join(''), { mode: 0o600, flush: true })
  renameSync(`${file}.new`, file)
}
