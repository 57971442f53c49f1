import { deflateRawSync, inflateRawSync } from 'node:zlib'
import type { Vault } from './vault.ts'

/** Compresses and seals a text that could pass D1's 2 MB row limit, such as a stored answer. */
export function pack(vault: Vault, purpose: string, text: string): string {
  return vault.seal(purpose, deflateRawSync(text))
}

export function unpack(vault: Vault, purpose: string, packed: string): string {
  return inflateRawSync(vault.openBytes(purpose, packed)).toString()
}
