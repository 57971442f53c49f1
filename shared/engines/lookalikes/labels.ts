import { domainToASCII, domainToUnicode } from 'node:url'

export function isAscii(text: string): boolean {
  return !/[^ -~]/.test(text)
}

/** One label as people read it. Only punycode goes to the URL parser, which would take `163` for an IP address. */
export function decodeLabel(label: string): string {
  return (label.startsWith('xn--') && domainToUnicode(label)) || label
}

/** One label as DNS spells it; null where it cannot be registered. */
export function encodeLabel(label: string): string | null {
  if (/^-|-$|^..--/.test(label)) return null
  if (isAscii(label)) return label.length > 0 && label.length <= 63 ? label : null
  const encoded = domainToASCII(label)
  return /^xn--[a-z0-9-]{1,59}$/.test(encoded) ? encoded : null
}
