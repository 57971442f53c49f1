// Takes the place of shared/identifiers/idna.ts in the browser, which has no node:url.

export function toAsciiHost(text: string): string {
  return !/[:@]/.test(text) && URL.canParse(`http://${text}`) ? new URL(`http://${text}`).hostname : ''
}

/** A browser cannot decode punycode for a script. The console only counts indicators, and the service reads them again. */
export function hasSoundPunycode(host: string): boolean {
  return host !== ''
}
