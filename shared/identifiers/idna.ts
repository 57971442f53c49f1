// All that the parsers of names need from node:url. The console's bundle replaces this file.
import { domainToASCII, domainToUnicode } from 'node:url'

/** Empty for text that is no host. */
export function toAsciiHost(text: string): string {
  return domainToASCII(text)
}

/** Runtimes differ in how much bad punycode they let through, so each label must survive a round trip. */
export function hasSoundPunycode(host: string): boolean {
  const isSound = (label: string) => {
    const unicode = domainToUnicode(label)
    return /[^ -~]/.test(unicode) && domainToASCII(unicode) === label
  }
  return host !== '' && host.split('.').every((label) => !label.startsWith('xn--') || isSound(label))
}
