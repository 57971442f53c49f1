import { listSetting, type Settings } from '../../shared/platform/settings.ts'
import { sha256Hex } from '../../shared/platform/vault.ts'
import { UsageError } from '../usage-error.ts'

/** What the database knows of the keys. */
export interface KeyRecord {
  /** The fingerprint of the key that is written under. */
  current: string
  /** The fingerprints of the other keys that are read. */
  others: string[]
  /** False until every Worker has these keys. */
  isEverywhere: boolean
}

/** The keys for one deployment of every Worker. */
export interface KeySet {
  current: string
  others: string[]
}

export interface KeySituation {
  settings: Pick<Settings, 'DATA_KEY' | 'DATA_KEY_PREVIOUS'>
  record: KeyRecord | null
  /** Some Worker has a `DATA_KEY`, whichever it may be. */
  isDeployed: boolean
  adopt?: boolean
  retire?: boolean
}

export function getFingerprint(key: string): string {
  return sha256Hex(`redshank data key\0${key}`).slice(0, 16)
}

/**
 * The key sets to deploy, one after the other. With none, the Workers keep the keys that they have. It throws
 * wherever stored data could become unreadable.
 */
export function planKeys({ settings, record, isDeployed, adopt, retire }: KeySituation): KeySet[] {
  const { DATA_KEY: current, DATA_KEY_PREVIOUS } = settings
  if (!current) {
    if (DATA_KEY_PREVIOUS || adopt || retire) refuse('Set DATA_KEY too: the data keys are only changed together.')
    if (record?.isEverywhere === false) {
      refuse('The last run stopped before every Worker had its data keys. Set DATA_KEY as it was for that run.')
    }
    return []
  }

  const others = [...new Set(listSetting(DATA_KEY_PREVIOUS))].filter((key) => key !== current)
  if (!record) {
    if (isDeployed && !adopt) {
      refuse(
        'The Workers have a DATA_KEY of which the database has no record, so yours cannot be compared with it. If you are sure of yours, add --adopt-data-key.',
      )
    }
    return [{ current, others }]
  }

  const keys = [current, ...others]
  const inUse = keys.find((key) => getFingerprint(key) === record.current)
  if (!inUse) {
    refuse(
      'DATA_KEY is not the key that this deployment has. Set the right one, or unset it to keep the deployed one. To rotate, put the deployed one in DATA_KEY_PREVIOUS.',
    )
  }
  const given = keys.map(getFingerprint)
  if (!retire && record.others.some((fingerprint) => !given.includes(fingerprint))) {
    refuse(
      'DATA_KEY_PREVIOUS lacks a key that this deployment still reads. List it, or add --retire-data-keys to give up what was written under it.',
    )
  }
  if (inUse === current) return [{ current, others }]
  // Workers change one at a time, so all learn to read the new key before any writes under it.
  return [
    { current: inUse, others: keys.filter((key) => key !== inUse) },
    { current, others },
  ]
}

function refuse(message: string): never {
  throw new UsageError(message)
}
