import { type SettingName, type Settings, settingDefinitions } from '../../shared/platform/settings.ts'
import type { Cloudflare } from './cloudflare.ts'
import type { Deployable } from './configs.ts'

/** A Worker with the settings that it has on Cloudflare now: none, if it is not there yet. */
export interface DeployedWorker extends Deployable {
  vars: Settings
  secretNames: SettingName[]
}

interface Binding {
  type: string
  name: SettingName
  text?: string
}

export async function readDeployed(cloudflare: Cloudflare, worker: Deployable): Promise<DeployedWorker> {
  const found = await cloudflare.find<{ bindings?: Binding[] }>(`/workers/scripts/${worker.name}/settings`)
  const ofType = (type: string) =>
    (found?.bindings ?? []).filter((binding) => binding.type === type && binding.name in settingDefinitions)
  return {
    ...worker,
    vars: Object.fromEntries(ofType('plain_text').map(({ name, text }) => [name, text])),
    secretNames: ofType('secret_text').map(({ name }) => name),
  }
}

export async function readWorkersDevUrl(cloudflare: Cloudflare, gateway: string): Promise<string | null> {
  const found = await cloudflare.find<{ subdomain?: string }>('/workers/subdomain')
  return found?.subdomain ? `https://${gateway}.${found.subdomain}.workers.dev` : null
}
