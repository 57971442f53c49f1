import * as z from 'zod'
import { type Publication, toUuid } from '../../../shared/corpus/indicators/publications.ts'
import { fromTlpRank, type Tlp } from '../../../shared/corpus/tlp.ts'
import { toIso } from '../../../shared/platform/time.ts'
import { formatMicros } from './timestamps.ts'

const referenceSchema = z.object({
  source_name: z.string(),
  url: z.string().optional(),
  description: z.string().optional(),
})

/** The part of STIX 2.1, section 4.7, that we write. */
export const indicatorSchema = z.object({
  type: z.literal('indicator'),
  spec_version: z.literal('2.1'),
  id: z.string(),
  created: z.string(),
  modified: z.string(),
  name: z.string(),
  description: z.string().optional(),
  indicator_types: z.array(z.string()),
  pattern: z.string(),
  pattern_type: z.literal('stix'),
  valid_from: z.string(),
  valid_until: z.string(),
  confidence: z.int(),
  labels: z.array(z.string()).optional(),
  external_references: z.array(referenceSchema).optional(),
  object_marking_refs: z.array(z.string()).optional(),
  revoked: z.boolean().optional(),
})

const OBJECT_PATHS = {
  domain: 'domain-name:value',
  url: 'url:value',
  md5: 'file:hashes.MD5',
  sha1: "file:hashes.'SHA-1'",
  sha256: "file:hashes.'SHA-256'",
  // STIX has no wallet object. This is the custom one that OpenCTI reads.
  wallet: 'cryptocurrency-wallet:value',
}

/** STIX 2.1 defines these itself (section 7.2.1.4), so every consumer knows them. It calls CLEAR by its old name, WHITE. */
const MARKINGS: Partial<Record<Tlp, string>> = {
  clear: 'marking-definition--613f2e26-407d-48c7-9eca-b8e91df99dc9',
  green: 'marking-definition--34098fce-860f-48ae-8e50-ebd3cc5e41da',
}

/** Only the characters that RFC 3986 allows after the scheme. */
const PLAIN_URL = /^https?:\/\/(?:[\w.~:/?@!$&'()*+,;=-]|%[0-9a-f]{2})+(?:#[\w.~/-]*)?$/i

export function toStixId(publication: Publication): string {
  return `indicator--${toUuid(publication)}`
}

/** It reads nothing but the row, so one version always has the same content. STIX forbids empty lists. */
export function toStix(publication: Publication): z.infer<typeof indicatorSchema> {
  const { malware, actor, reference } = publication
  const labels = [...new Set([malware, actor])].filter((name) => name !== null)
  const sources: string[] = JSON.parse(publication.sources)
  const tlp = fromTlpRank(publication.tlp)
  const marking = tlp && MARKINGS[tlp]
  return {
    type: 'indicator',
    spec_version: '2.1',
    id: toStixId(publication),
    created: formatMicros(publication.created_at),
    modified: formatMicros(publication.added_at),
    name: publication.value,
    ...(sources.length > 0 && {
      description: `${publication.live ? 'Listed' : 'No longer listed'} by ${sources.join(', ')}.`,
    }),
    indicator_types: ['malicious-activity'],
    pattern: toPattern(publication),
    pattern_type: 'stix',
    valid_from: toIso(publication.valid_from),
    valid_until: toIso(publication.valid_until),
    confidence: publication.confidence,
    ...(labels.length > 0 && { labels }),
    ...(reference && {
      external_references: [
        { source_name: 'reference', [PLAIN_URL.test(reference) ? 'url' : 'description']: reference },
      ],
    }),
    ...(marking && { object_marking_refs: [marking] }),
    ...(publication.revoked_at > 0 && { revoked: true }),
  }
}

function toPattern({ type, value }: Publication): string {
  const path = type === 'ip' || type === 'cidr' ? `ipv${value.includes(':') ? 6 : 4}-addr:value` : OBJECT_PATHS[type]
  return `[${path} = '${value.replace(/['\\]/g, '\\$&')}']`
}
