import type { Severity } from '../../platform/severity.ts'
import { sha256Hex } from '../../platform/vault.ts'
import { type Form, LLM_PROVIDERS, type LlmProvider, type Rule } from './rule.ts'
import { rules } from './rules/index.ts'

export interface SecretType {
  type: string
  description: string
  severity: Severity
  llmProvider: LlmProvider | null
  /** The public prefix, and nothing of the secret itself. Empty for a type that has none. */
  preview: string
}

/** `sha256:` and the first 16 hex digits of the secret's digest. */
export function getFingerprint(secret: string): string {
  return `sha256:${sha256Hex(secret).slice(0, 16)}`
}

/** A type that no rule knows is still a credential, and belongs to the LLM provider that its name starts with. */
export function describeType(type: string): SecretType {
  const known = rules.find((rule) => rule.type === type)
  if (known) return describeRule(known, known.forms.find((form) => hasPublicPrefix(known, form))?.keywords[0])
  const words = type.toLowerCase().split(/[^a-z0-9]+/)
  const llmProvider = LLM_PROVIDERS.find((provider) => provider === words[0]) ?? null
  return {
    type,
    description: 'Credential of a type with no rule of its own',
    severity: 'HIGH',
    llmProvider,
    preview: '',
  }
}

export function hasPublicPrefix({ confidence }: Rule, { anchor, lead }: Form): boolean {
  return confidence === 'high' && anchor === 'prefix' && !lead
}

export function describeRule({ type, description, severity, llmProvider }: Rule, preview = ''): SecretType {
  return { type, description, severity, llmProvider: llmProvider ?? null, preview }
}
