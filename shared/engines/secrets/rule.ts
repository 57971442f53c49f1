import type { Severity } from '../../platform/severity.ts'
import type { Assignment } from './assignment.ts'

export const LLM_PROVIDERS = [
  'alibaba',
  'anthropic',
  'bedrock',
  'deepseek',
  'google',
  'groq',
  'huggingface',
  'langsmith',
  'moonshot',
  'nvidia',
  'openai',
  'qwen',
  'replicate',
  'xai',
] as const
export type LlmProvider = (typeof LLM_PROVIDERS)[number]

/** From the weaker to the stronger. A rule that knows a vendor's format is `high`, and a generic one `low`. */
export const CONFIDENCES = ['low', 'high'] as const
export type Confidence = (typeof CONFIDENCES)[number]

/** One way in which a secret is written. It is tried only where one of its keywords stands. */
export interface Form {
  /** With `prefix` the keyword opens the secret. With `name` it is part of the name that the secret is assigned to. */
  anchor: 'prefix' | 'name'
  /** At least three characters each. A name's are lower-case, and match in any case. */
  keywords: string[]
  /** What follows the prefix or the assignment. Every repetition in it is bounded. */
  body: RegExp
  /** What comes before the keyword. Before a prefix, it is part of the secret. */
  lead?: RegExp
  /** Must occur close by, for a shape that several vendors share. */
  near?: RegExp
  /** Replaces the test for placeholders, in a format with structure of its own. */
  isPlausible?(secret: string): boolean
  /** Replaces the test of a named value, for a rule that knows no vendor. */
  fits?(value: string, assignment: Assignment): boolean
  hasValidChecksum?(secret: string): boolean
}

export interface Rule {
  type: string
  description: string
  severity: Severity
  confidence: Confidence
  forms: Form[]
  llmProvider?: LlmProvider
}

type Refinements = Omit<Form, 'anchor' | 'keywords' | 'body'>

export function rule(type: string, description: string, severity: Severity, ...forms: Form[]): Rule {
  return { type, description, severity, confidence: 'high', forms }
}

export function prefixed(prefixes: string | string[], body: RegExp, refinements: Refinements = {}): Form {
  return { anchor: 'prefix', keywords: [prefixes].flat(), body, ...refinements }
}

/** For a secret with no mark of its own, as in `DATADOG_API_KEY=…`. */
export function named(names: string | string[], body: RegExp, refinements: Refinements = {}): Form {
  return { anchor: 'name', keywords: [names].flat(), body, ...refinements }
}
