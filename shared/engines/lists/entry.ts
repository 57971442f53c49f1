/** A value that a list blocks. It is not parsed yet. */
export interface Listed {
  value: string
  /** Where the syntax around the value tells. */
  type?: 'domain'
}

/** What a list holds. Neither a fault nor the reason for a skip quotes a value. */
export type ListEntry = Listed | { skipped: string } | { fault: string }

export const IN_ALLOW_LIST = 'in an allow list'
export const MARKED_HARMLESS = 'marked harmless'
export const A_PATTERN = 'a pattern, which names no one host or page'
