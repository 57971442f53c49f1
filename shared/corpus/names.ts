/** The lower-case words of a name, without accents or punctuation. */
export function toWords(text: string): string[] {
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase()
  return plain.match(/[\p{L}\p{N}]+/gu) ?? []
}

/** One key for "APT 28", "apt-28" and "APT28". */
export function toNameKey(text: string): string {
  return toWords(text).join('')
}
