import * as z from 'zod'
import { parseCveId } from './cve.ts'
import { parseDomain } from './domain.ts'
import { parseEmail } from './email.ts'
import { type Indicator, parseIndicator } from './indicator.ts'
import { InvalidValue } from './invalid.ts'
import { parseIp } from './ip.ts'
import { parseLink } from './link-wrappers.ts'
import { parsePhone } from './phone.ts'
import { parsePublicUrl, parseUrl } from './url.ts'
import { parseWallet, type Wallet } from './wallet.ts'

/** What a field holds. It is published as `x-identifier`, by which clients match a value to the checks that fit. */
export type IdentifierKind = 'email' | 'domain' | 'ip' | 'url' | 'phone' | 'cve' | 'wallet' | 'contract' | 'indicator'

export type Field<T = string> = z.ZodType<T, string>

/** A parser as a zod transform. What it refuses becomes an issue of the field. */
export function readWith<From, To>(parse: (value: From) => To): (value: From, context: z.RefinementCtx) => To {
  return (value, context) => {
    try {
      return parse(value)
    } catch (error) {
      if (!(error instanceof InvalidValue)) throw error
      context.addIssue({ code: 'custom', message: error.message })
      return z.NEVER
    }
  }
}

/** A request field that is read by one of the parsers in this folder. */
export function parsedField<T>(kind: IdentifierKind, parse: (text: string) => T, maxLength = 2048): Field<T> {
  return z.string().max(maxLength).transform(readWith(parse)).meta({ 'x-identifier': kind })
}

export const emailField: Field = parsedField('email', parseEmail, 512)
export const domainField: Field = parsedField('domain', parseDomain)
export const ipField: Field = parsedField('ip', parseIp, 80)
export const phoneField: Field = parsedField('phone', parsePhone, 64)
export const cveField: Field = parsedField('cve', parseCveId, 64)
export const urlField: Field = parsedField('url', parseUrl, 8192)
export const publicUrlField: Field = parsedField('url', parsePublicUrl, 8192)
export const indicatorField: Field<Indicator> = parsedField('indicator', (text) => parseIndicator(text), 8192)
export const walletField: Field<Wallet> = parsedField('wallet', parseWallet, 128)

/** A link that is judged by its target, which must be public too. The value is the link as it was sent, in normal form. */
export const linkField: Field = parsedField('url', parsePublicLink, 8192)

function parsePublicLink(text: string): string {
  const url = parsePublicUrl(text)
  parsePublicUrl(parseLink(url).url)
  return url
}
