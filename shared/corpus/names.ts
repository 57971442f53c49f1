import * as z from 'zod'

/** The lower-case words of a name, without accents or punctuation. */
export function toWords(text: string): string[] {
  const plain = text.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase()
  return plain.match(/[\p{L}\p{N}]+/gu) ?? []
}

/** One key for "APT 28", "apt-28" and "APT28". */
export function toNameKey(text: string): string {
  return toWords(text).join('')
}

/** The words of a product as people write it: "Apache Tomcat 9.0.1", "lodash@4.17", "nginx/1.25". */
export function splitProduct(product: string): { words: string[]; hadNumber: boolean } {
  const tokens = product.split(/[\s@:/=]+/).filter((token) => toWords(token).length > 0)
  const named = tokens.filter((token, index) => index === 0 || !/^[v^~<>]?\d+(\.[\w.+*-]*)?$/i.test(token))
  return { words: toWords(named.join(' ')), hadNumber: tokens.slice(1).some((token) => /^\d+$/.test(token)) }
}

/** A major version glued to a name is optional: Log4j2 is also found as Log4j. */
export function getNameWords(name: string): string[] {
  return toWords(name).flatMap((word) => [word, ...(/^(.{3,}\p{L})\d$/u.exec(word)?.slice(1) ?? [])])
}

/** A request field that names a product, a group or the like. */
export const nameField = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .refine((text) => toWords(text).length > 0, 'must hold a letter or a digit')
