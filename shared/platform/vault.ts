import { Buffer } from 'node:buffer'
import { createCipheriv, createDecipheriv, createHmac, hash as digest, hkdfSync, randomBytes } from 'node:crypto'
import { Refusal } from './errors.ts'
import { listSetting, type Settings } from './settings.ts'

/**
 * Protects personal data at rest. Every output starts with the version of the key that made it, so `DATA_KEY` can
 * be rotated. `purpose` separates uses: equal values under two purposes cannot be linked or swapped.
 */
export interface Vault {
  /** The keyed hash to write. */
  index(purpose: string, value: string): string
  /** The keyed hashes to look up: one per known key, the current one first. */
  indexes(purpose: string, value: string): string[]
  seal(purpose: string, plain: string | Uint8Array): string
  /** Whether the key that sealed it is set. */
  knows(sealed: string): boolean
  /** Throws if the text was altered or its key is no longer known. */
  open(purpose: string, sealed: string): string
  openBytes(purpose: string, sealed: string): Uint8Array
}

interface KeySet {
  version: string
  hashing: Buffer
  sealing: Buffer
}

const NONCE_BYTES = 12
const TAG_BYTES = 16

let latest: { secrets: string; vault: Vault } | undefined

export function getVault({ DATA_KEY, DATA_KEY_PREVIOUS }: Settings): Vault {
  if (!DATA_KEY)
    throw new Refusal('not_configured', 'This deployment has no DATA_KEY. A retry cannot help until it is set.', {
      status: 500,
    })
  const secrets = `${DATA_KEY}\n${DATA_KEY_PREVIOUS}`
  if (latest?.secrets !== secrets) {
    latest = { secrets, vault: createVault(deriveKeys(DATA_KEY), listSetting(DATA_KEY_PREVIOUS).map(deriveKeys)) }
  }
  return latest.vault
}

export function sha256Hex(value: string | Uint8Array): string {
  return digest('sha256', value)
}

export function randomHex(bytes: number): string {
  return randomBytes(bytes).toString('hex')
}

function deriveKeys(secret: string): KeySet {
  const derive = (use: string, bytes: number) => Buffer.from(hkdfSync('sha256', secret, 'redshank', use, bytes))
  return { version: derive('version', 3).toString('hex'), hashing: derive('hash', 32), sealing: derive('seal', 32) }
}

function createVault(current: KeySet, previous: KeySet[]): Vault {
  const known = [current, ...previous]

  const hash = (keys: KeySet, purpose: string, value: string) =>
    `${keys.version}.${createHmac('sha256', keys.hashing).update(`${purpose}\0${value}`).digest('hex').slice(0, 32)}`

  const openBytes = (purpose: string, sealed: string) => {
    const [version, body = ''] = sealed.split('.')
    const keys = known.find((candidate) => candidate.version === version)
    if (!keys) throw new Error('DATA_KEY_UNKNOWN: sealed under a data key that is no longer set')
    const bytes = Buffer.from(body, 'base64url')
    const decipher = createDecipheriv('aes-256-gcm', keys.sealing, bytes.subarray(0, NONCE_BYTES))
    decipher.setAAD(Buffer.from(purpose))
    decipher.setAuthTag(bytes.subarray(-TAG_BYTES))
    return Buffer.concat([decipher.update(bytes.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()])
  }

  return {
    index: (purpose, value) => hash(current, purpose, value),
    indexes: (purpose, value) => known.map((keys) => hash(keys, purpose, value)),
    seal(purpose, plain) {
      const nonce = randomBytes(NONCE_BYTES)
      const cipher = createCipheriv('aes-256-gcm', current.sealing, nonce)
      cipher.setAAD(Buffer.from(purpose))
      const body = Buffer.concat([nonce, cipher.update(Buffer.from(plain)), cipher.final(), cipher.getAuthTag()])
      return `${current.version}.${body.toString('base64url')}`
    },
    knows: (sealed) => known.some(({ version }) => sealed.startsWith(`${version}.`)),
    open: (purpose, sealed) => openBytes(purpose, sealed).toString(),
    openBytes,
  }
}
