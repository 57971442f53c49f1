import type { Indicator } from '../indicator.ts'
import type { Unwrapped } from '../link-wrappers.ts'

export interface Place {
  /** As in the text, once an email's or a page's encoding is undone. A link keeps its password, if it has one. */
  written: string
  /** From 1. What a base64 part of an email holds has the line on which the part starts. */
  line: number
}

export interface Found extends Unwrapped, Place {
  isDefanged: boolean
}

/** Each completes a sentence that starts with what was skipped. */
export const SKIP_REASONS = {
  file_name: 'is a file name',
  ambiguous: 'may be a file name or a domain',
  code: 'looks like code or the name of a product',
  version: 'looks like a version number',
  unknown_suffix: 'does not end in a top-level domain',
  malformed: 'looks like an indicator, but is not a valid one',
  recipient: 'is a recipient of the email',
  attachment: 'is an attachment, which was not read',
} as const
export type SkipReason = keyof typeof SKIP_REASONS

export interface Skipped extends Place {
  reason: SkipReason
  /** What it would be, where the reason is a judgement: for `ambiguous`, `code` and `version`. */
  otherwise?: Indicator
}

/** Both lists are in the order of the text, and hold a value as often as the text does. */
export interface Extraction {
  found: Found[]
  skipped: Skipped[]
}
