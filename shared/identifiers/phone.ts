import { InvalidValue } from './invalid.ts'

/** E.164: a plus and digits. Whether the number is in service is the carrier's to say. */
export function parsePhone(text: string): string {
  const compact = text
    .normalize('NFKC')
    .trim()
    .replace(/^tel:/i, '')
    // "+44 (0)20 …" shows the trunk prefix, which is not dialled from abroad.
    .replace(/\(0\)|[\s().\p{Pd}\p{Cf}]/gu, '')
  if (!compact.startsWith('+')) throw new InvalidValue('must start with + and the country code, as in +12025550143')
  if (!/^\+[1-9]\d{6,14}$/.test(compact)) throw new InvalidValue('must have 7 to 15 digits after the + (E.164)')
  return compact
}
