import { sha256Hex } from '../../shared/platform/vault.ts'

/** Scattered like real keys, so that the indexes are not filled in order. */
export function makeValue(n: number): string {
  const hash = sha256Hex(String(n))
  const [a, b, c] = [0, 4, 8].map((at) => hash.slice(at, at + 4))
  const shapes = [`${a}${b}${c}.example`, `https://${a}${b}.example/${c}/login`, `2001:db8:${a}:${b}::${c}`, hash]
  return shapes[n % shapes.length]
}
