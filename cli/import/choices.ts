// What the importer's options take. The help loads this file, so it imports no code.
import type { RecordKind } from '../../shared/corpus/records.ts'

export const FORMATS = ['csv', 'tsv', 'jsonl', 'json', 'list', 'report', 'stix', 'misp', 'xml', 'html'] as const
export type Format = (typeof FORMATS)[number]

/** What is left out unless `--include` names it. */
export const DOUBTS = ['ambiguous', 'mentions', 'without-to-ids'] as const
export type Doubt = (typeof DOUBTS)[number]

/** The compiler refuses a kind that is missing here. */
export const KINDS: string[] = Object.keys({
  indicator: true,
  session: true,
  machine_credential: true,
  identity_link: true,
  card: true,
  victim: true,
  chatter: true,
  kit: true,
} satisfies Record<RecordKind, true>)
