import { execSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { parseEnv } from 'node:util'
import { parseLimitOverrides } from '../../shared/egress/limits.ts'
import { isOff, isOn, type SettingName, type Settings, settingNames } from '../../shared/platform/settings.ts'
import { providers } from '../../shared/verdicts/sources.ts'
import { UsageError } from '../usage-error.ts'

interface Form {
  names: SettingName[]
  test(value: string): boolean
  expected: string
}

const forms: Form[] = [
  {
    names: ['FREE_CALLS', 'OPEN_DAILY_CAP', 'LEDGER_RETENTION_DAYS', 'PROVIDER_TIMEOUT_MS', 'VICTIM_HISTORY_MONTHS'],
    test: (value) => /^\d+$/.test(value),
    expected: 'a whole number',
  },
  {
    names: ['COMMERCIAL_USE', 'X402_TESTNET', 'FEED_SYNC'],
    test: (value) => isOn(value) || isOff(value),
    expected: 'true or false',
  },
  {
    names: [
      'PUBLIC_URL',
      'EGRESS_URL',
      'NPM_REGISTRY_URL',
      'PYPI_URL',
      'X402_FACILITATOR_URL',
      'X402_RPC_URL_EVM',
      'X402_RPC_URL_SOLANA',
    ],
    test: (value) => /^https?:\/\//.test(value) && URL.canParse(value),
    expected: 'an http or https URL',
  },
  { names: ['DNS_TCP'], test: (value) => isOff(value) || /^\S+:\d{1,5}$/.test(value), expected: 'host:port, or off' },
  { names: ['X402_PAY_TO_EVM'], test: (value) => /^0x[0-9a-f]{40}$/i.test(value), expected: 'an EVM address' },
  {
    names: ['X402_PAY_TO_SOLANA'],
    test: (value) => /^[1-9A-HJ-NP-Za-km-z]{32,44}$/.test(value),
    expected: 'a Solana address',
  },
  {
    names: ['PROVIDER_LIMITS'],
    test: areLimits,
    expected: `off, or JSON such as {"hibp":{"per_minute":50,"per_day":10000}}, naming any of: ${Object.keys(providers).join(', ')}`,
  },
]

/** The environment over `.env`. An empty value is unset. */
export function readEnvironment(): Record<string, string | undefined> {
  const file = existsSync('.env') ? parseEnv(readFileSync('.env', 'utf8').replace(/^\ufeff/, '')) : {}
  return { ...file, ...process.env }
}

/** The settings that the operator gave, checked, with the registry that npm is configured for. */
export function readSettings(): Settings {
  const environment = readEnvironment()
  const given = settingNames.map((name) => [name, environment[name]?.trim()]).filter(([, value]) => value)
  const settings: Settings = Object.fromEntries(given)
  for (const { names, test, expected } of forms) {
    const wrong = names.find((name) => settings[name] !== undefined && !test(settings[name]))
    if (wrong) throw new UsageError(`${wrong} must be ${expected}.`)
  }
  return { ...settings, NPM_REGISTRY_URL: settings.NPM_REGISTRY_URL ?? getNpmRegistry() }
}

function areLimits(PROVIDER_LIMITS: string): boolean {
  try {
    return Object.keys(parseLimitOverrides({ PROVIDER_LIMITS })).every((name) => name in providers)
  } catch {
    return false
  }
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
