import { InvalidValue } from './invalid.ts'

export function parseCveId(text: string): string {
  const id = text
    .trim()
    .toUpperCase()
    .replace(/\p{Pd}/gu, '-')
  if (!/^CVE-\d{4}-\d{4,12}$/.test(id)) throw new InvalidValue('must look like CVE-2021-44228')
  return id
}
