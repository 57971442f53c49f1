export type VisitFile = (path: string, text: string) => void

/** Empty for binary data. */
export function decodeText(bytes: Uint8Array): string {
  // PowerShell writes UTF-16.
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return new TextDecoder('utf-16le').decode(bytes)
  return isBinary(bytes) ? '' : new TextDecoder().decode(bytes)
}

/** Judged as Git does, by a zero byte near the start. */
function isBinary(start: Uint8Array): boolean {
  return start.subarray(0, 8000).includes(0)
}
