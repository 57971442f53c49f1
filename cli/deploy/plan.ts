import { type SettingName, type Settings, settingNames } from '../../shared/platform/settings.ts'
import { randomHex } from '../../shared/platform/vault.ts'
import { pickSettings, type WorkerDefinition } from '../runtime/workers.ts'
import { UsageError } from '../usage-error.ts'
import type { DeployedWorker } from './deployed.ts'
import { getFingerprint, type KeyRecord, type KeySet, planKeys } from './key-plan.ts'
import type { SavedSecrets } from './saved-secrets.ts'

export interface Wishes {
  settings: Settings
  /** For what is neither given nor deployed. */
  defaults?: Settings
  /** Settings to remove from the deployment. */
  unset?: SettingName[]
  adopt?: boolean
  retire?: boolean
}

export interface Findings {
  workers: DeployedWorker[]
  record: KeyRecord | null
  saved: SavedSecrets
  workersDevUrl: string | null
}

export interface Plan {
  /** Every value that is known, without the data keys. */
  settings: Settings
  keySets: KeySet[]
  /** Deployed, but not given this time. Secrets among them stay where they are, unread. */
  kept: SettingName[]
  /** To be saved before they are used. */
  generated: SavedSecrets
}

export function isMeantFor(worker: WorkerDefinition, name: SettingName): boolean {
  return name in pickSettings(worker, { [name]: name })
}

/** Decides what is deployed. A setting that is not given stays, since another machine may simply not have it. */
export function planDeployment(wishes: Wishes, findings: Findings): Plan {
  const { unset = [], adopt, retire } = wishes
  const { workers, record, workersDevUrl } = findings
  if (!workersDevUrl) {
    throw new UsageError(
      "This account has no workers.dev subdomain. Open Workers in Cloudflare's dashboard to get one.",
    )
  }
  const deployedVars: Settings = Object.assign({}, ...workers.map(({ vars }) => vars).reverse())
  const deployedSecrets = new Set(workers.flatMap(({ secretNames }) => secretNames))
  const { recalled, generated } = supplySecrets(wishes.settings, findings, deployedSecrets)
  const { DATA_KEY, DATA_KEY_PREVIOUS, ...given } = { ...wishes.settings, ...recalled, ...generated }
  const isDeployed = deployedSecrets.has('DATA_KEY')
  const keySets = planKeys({ settings: { DATA_KEY, DATA_KEY_PREVIOUS }, record, isDeployed, adopt, retire })

  const isGiven = (name: SettingName) => (name.startsWith('DATA_KEY') ? DATA_KEY : (given as Settings)[name])
  // The workers.dev address was derived, and is derived again in case the subdomain was renamed.
  const isDerived = (name: SettingName) => name === 'PUBLIC_URL' && deployedVars[name]?.endsWith('.workers.dev')
  const kept = settingNames.filter(
    (name) =>
      (deployedVars[name] || deployedSecrets.has(name)) && !isGiven(name) && !isDerived(name) && !unset.includes(name),
  )
  const unread = [...kept.filter((name) => !deployedVars[name]), ...(DATA_KEY ? [] : (['DATA_KEY'] as const))]
  for (const name of unread) requireEverywhere(name, workers)

  const keptVars = Object.fromEntries(kept.flatMap((name) => (deployedVars[name] ? [[name, deployedVars[name]]] : [])))
  const known = Object.fromEntries(Object.entries(given).filter(([, value]) => value))
  return {
    settings: { PUBLIC_URL: workersDevUrl, ...wishes.defaults, ...keptVars, ...known },
    keySets,
    kept,
    generated,
  }
}

/** A saved secret is never put back over a newer one, and none is generated where one may be in use. */
function supplySecrets(given: Settings, { saved, record, workers }: Findings, deployed: Set<SettingName>) {
  const recalled: Record<string, string> = {}
  const generated: Record<string, string> = {}
  const supply = (name: keyof SavedSecrets) => {
    if (saved[name]) recalled[name] = saved[name]
    else generated[name] = randomHex(32)
  }
  if (!given.ADMIN_TOKEN && !deployed.has('ADMIN_TOKEN')) supply('ADMIN_TOKEN')
  if (!given.DATA_KEY) {
    const isFirst = !record && !deployed.has('DATA_KEY')
    const isOnRecord = saved.DATA_KEY && getFingerprint(saved.DATA_KEY) === record?.current
    // A restored database can name a key that the Workers have moved on from, so the record alone is no reason.
    const isNeeded = !record?.isEverywhere || findLacking('DATA_KEY', workers)
    if (isFirst || (isOnRecord && isNeeded)) supply('DATA_KEY')
  }
  return { recalled: recalled as SavedSecrets, generated: generated as SavedSecrets }
}

function findLacking(name: SettingName, workers: DeployedWorker[]): DeployedWorker | undefined {
  return workers.find((worker) => isMeantFor(worker, name) && !worker.secretNames.includes(name))
}

function requireEverywhere(name: SettingName, workers: DeployedWorker[]): void {
  const lacking = findLacking(name, workers)
  if (!lacking) return
  const remedy = isRemovable(name) ? `Set it, or add --unset ${name}.` : 'Set it to the value that is in use.'
  throw new UsageError(`${lacking.name} needs ${name}, which cannot be read back from Cloudflare. ${remedy}`)
}

export function isRemovable(name: string): boolean {
  return settingNames.some((one) => one === name) && !/^(DATA_KEY|ADMIN_TOKEN)/.test(name)
}
