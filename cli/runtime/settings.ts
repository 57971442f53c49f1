import { execSync } from 'node:child_process'
import { findSettingFault, type Settings, settingNames } from '../../shared/platform/settings.ts'
import { providers } from '../../shared/verdicts/sources.ts'
import { UsageError } from '../usage-error.ts'
import { readEnvFile } from './env-file.ts'

/** The environment over `.env`. An empty value is unset. */
export function readEnvironment(): Record<string, string | undefined> {
  return { ...readEnvFile('.env'), ...process.env }
}

/** The settings that the operator gave, checked, with the registry that npm is configured for. */
export function readSettings(): Settings {
  const environment = readEnvironment()
  const given = settingNames.map((name) => [name, environment[name]?.trim()]).filter(([, value]) => value)
  const settings: Settings = Object.fromEntries(given)
  for (const name of settingNames) {
    const fault = findSettingFault(settings, name, Object.keys(providers))
    if (fault) throw new UsageError(fault)
  }
  return { ...settings, NPM_REGISTRY_URL: settings.NPM_REGISTRY_URL ?? getNpmRegistry() }
}

function getNpmRegistry(): string | undefined {
  try {
    const registry =
      process.env.npm_config_registry ?? execSync('npm config get registry', { stdio: 'pipe' }).toString()
    return registry.trim().replace(/\/+$/, '')
  } catch {
    // Without npm there is no registry to name, and the checks that need one say so.
    return undefined
  }
}
