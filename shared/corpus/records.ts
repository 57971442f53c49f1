// What an import may hold. These schemas touch no storage, so the command line validates with them too.
// A member that is not named here, such as a password, is dropped.
import { Buffer } from 'node:buffer'
import * as z from 'zod'
import { LARGEST_PAGE, LARGEST_PAGE_MB } from '../engines/kits/page.ts'
import { cveField, domainField, emailField, phoneField } from '../identifiers/fields.ts'
import { INDICATOR_TYPES, parseIndicator } from '../identifiers/indicator.ts'
import { InvalidValue } from '../identifiers/invalid.ts'
import { sha256Hex } from '../platform/vault.ts'
import { admitIndicator, refuseLoginLine } from './indicators/guard.ts'
import { confidenceField, digits, label, optional, timeField } from './record-fields.ts'
import { redactText, toCookieName, toPreview } from './redact.ts'
import { tlpField } from './tlp.ts'

const lowerCase = (value: unknown) => (typeof value === 'string' ? value.trim().toLowerCase() : value)

const freeText = (maxLength: number) => label(maxLength).overwrite(redactText)

export const sourceField = freeText(200)

const indicatorFields = z.object({
  value: z.string().max(8192),
  type: optional(z.preprocess(lowerCase, z.enum(INDICATOR_TYPES))),
  malware: optional(freeText(200)),
  threat_actor: optional(freeText(200)),
  confidence: optional(confidenceField),
  first_seen: optional(timeField),
  last_seen: optional(timeField),
  expires_at: optional(timeField),
  reference: optional(freeText(2048)),
  tlp: optional(tlpField),
})

const indicator = indicatorFields.transform((record, context) => {
  try {
    return Object.assign(record, admitIndicator(parseIndicator(refuseLoginLine(record.value), record.type)))
  } catch (error) {
    if (!(error instanceof InvalidValue)) throw error
    context.addIssue({ code: 'custom', path: ['value'], message: error.message })
    return z.NEVER
  }
})

const session = z.object({
  email: emailField,
  // A cookie's domain often starts with a dot (RFC 6265, section 5.2.3).
  domain: z.preprocess((value) => (typeof value === 'string' ? value.trim().replace(/^\./, '') : value), domainField),
  session_type: z.preprocess(lowerCase, z.enum(['cookie', 'credential'])),
  cookie_name: optional(z.string().transform(toCookieName)),
  expires_at: optional(timeField),
  seen_at: optional(timeField),
  agentic: optional(z.union([z.boolean(), z.stringbool()])),
})

/** Anything but a fingerprint in our own form could be the secret itself, so it is hashed. */
const toFingerprint = (text: string) =>
  `sha256:${/^sha256:([0-9a-f]{16})[0-9a-f]*$/i.exec(text)?.[1]?.toLowerCase() ?? sha256Hex(text).slice(0, 16)}`

const machineCredential = z.object({
  domain: domainField,
  type: freeText(64).toLowerCase(),
  fingerprint: label(512).transform(toFingerprint),
  preview: optional(z.string().trim().transform(toPreview)),
  seen_at: optional(timeField),
})

const identityLink = z.object({
  email: emailField,
  phones: optional(z.array(phoneField).max(100)),
  domains: optional(z.array(domainField).max(100)),
})

const card = z.object({
  pan_hash: z.preprocess(lowerCase, z.string().regex(/^[0-9a-f]{64}$/, 'must be a SHA-256 digest of 64 hex digits')),
  bin: digits(/^\d{6,8}$/, 'must be 6 to 8 digits'),
  last4: digits(/^\d{4}$/, 'must be 4 digits'),
  first_seen: optional(timeField),
})

const victim = z.object({ domain: domainField, group: freeText(200), discovered: timeField })

const chatter = z.object({ cve_id: cveField, seen_at: timeField, reference: optional(freeText(2048)) })

const kit = z.object({
  html: z.string().refine((html) => Buffer.byteLength(html) <= LARGEST_PAGE, `may hold at most ${LARGEST_PAGE_MB} MiB`),
  family: freeText(200),
})

export const recordSchemas = {
  indicator,
  session,
  machine_credential: machineCredential,
  identity_link: identityLink,
  card,
  victim,
  chatter,
  kit,
}

export type RecordKind = keyof typeof recordSchemas
export type CorpusRecord<Kind extends RecordKind> = z.output<(typeof recordSchemas)[Kind]>

export const recordKinds: RecordKind[] = Object.keys(recordSchemas) as RecordKind[]
