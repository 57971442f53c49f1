/** The number of entries in a log, from its checkpoint (c2sp.org/tlog-checkpoint); null for any other text. */
export function readCheckpoint(text: string): number | null {
  // The root hash is required, so that a size that was cut short is not taken for a smaller one.
  const size = /^[^\n]+\n(0|[1-9]\d{0,14})\r?\n[A-Za-z0-9+/]{43}=\r?\n/.exec(text)?.[1]
  return size ? Number(size) : null
}
