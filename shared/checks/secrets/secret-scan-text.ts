import { Buffer } from 'node:buffer'
import * as z from 'zod'
import { requireDiff, scanDiff } from '../../engines/secrets/diff.ts'
import { scanText } from '../../engines/secrets/scan.ts'
import { readWith } from '../../identifiers/fields.ts'
import { Refusal } from '../../platform/errors.ts'
import { usd } from '../../platform/money.ts'
import { getHighestSeverity, SEVERITIES, type Severity, severitySchema } from '../../platform/severity.ts'
import { defineCheck } from '../check.ts'
import { llmProviderSchema, ROTATE, secretTypeShape } from './findings.ts'

const MOST_TEXT_BYTES = 2 ** 20

const placeShape = { file: z.string().nullable(), line: z.int() }

/** The 413 is thrown while parsing, so that it comes before any question of payment, as a 400 does. */
function textField(name: string): z.ZodString {
  return z.string().refine((text) => {
    if (Buffer.byteLength(text) <= MOST_TEXT_BYTES) return true
    throw new Refusal('too_large', `${name} is larger than the limit of 1 MiB (1,048,576 bytes of UTF-8). Split it.`)
  })
}

const input = z
  .object({
    content: textField('content').nullish().describe('The text to scan, up to 1 MiB of UTF-8.'),
    diff: textField('diff')
      .transform(readWith(requireDiff))
      .nullish()
      .describe('A unified diff, of which only added lines are scanned.'),
    filename: z.string().max(1024).nullish(),
    ignore_fingerprints: z
      .array(
        z
          .string()
          .trim()
          .toLowerCase()
          .regex(/^sha256:[0-9a-f]{16}$/),
      )
      .max(10_000)
      .nullish(),
  })
  .refine(({ content, diff }) => (content == null) !== (diff == null), 'needs exactly one of content and diff')

export const secretScanText = defineCheck({
  name: 'secret-scan-text',
  family: 'secrets',
  summary: 'Finds API keys, tokens and private keys in a text or in the added lines of a diff.',
  description:
    'A secret is never returned, stored, logged or tried: a finding gives its place and a fingerprint. In a diff, ' +
    '`line` counts in the new file and `byte_offset` in the diff. A token that fails the checksum of its format is ' +
    'no finding, and is listed in `bad_checksums`.',
  price: usd(0.05),
  input,
  output: z.object({
    found: z.boolean(),
    bytes_scanned: z.int(),
    findings_count: z.int(),
    ignored_count: z.int(),
    severity_counts: z.record(z.enum(SEVERITIES), z.int()),
    highest_severity: severitySchema.nullable(),
    recommendation: z.string(),
    findings: z.array(
      z.object({
        ...secretTypeShape,
        ...placeShape,
        byte_offset: z.int(),
        length: z.int(),
        fingerprint: z.string(),
        llm_provider: llmProviderSchema.nullable(),
      }),
    ),
    bad_checksums: z.array(z.object({ type: z.string(), ...placeShape })),
  }),
  example: { content: 'OPENAI_API_KEY=your-key-here\n', filename: '.env' },
  sources: {},
  failures: [],
  bodyLimit: { bytes: 8 * 2 ** 20, status: 413 },
  async run({ content, diff, filename = null, ignore_fingerprints }) {
    const scans =
      content == null ? scanDiff(diff ?? '') : [{ ...scanText(content), file: null, bytes: Buffer.byteLength(content) }]
    const ignored = new Set(ignore_fingerprints)
    const all = scans.flatMap(({ file, secrets }) =>
      secrets.map(({ type, description, severity, line, byteOffset, length, fingerprint, llmProvider }) => ({
        type,
        description,
        severity,
        file: file ?? filename,
        line,
        byte_offset: byteOffset,
        length,
        fingerprint,
        llm_provider: llmProvider,
      })),
    )
    const findings = all.filter((finding) => !ignored.has(finding.fingerprint))
    const found = findings.length > 0
    return {
      flagged: found,
      covered: true,
      degraded: false,
      consulted: [],
      data: {
        found,
        bytes_scanned: scans.reduce((sum, scan) => sum + scan.bytes, 0),
        findings_count: findings.length,
        ignored_count: all.length - findings.length,
        severity_counts: countSeverities(findings),
        highest_severity: getHighestSeverity(findings),
        recommendation: found
          ? `${ROTATE} Deleting it from the text does not undo a leak.`
          : 'No secret of a known format was found.',
        findings,
        bad_checksums: scans.flatMap(({ file, badChecksums }) =>
          badChecksums.map(({ type, line }) => ({ type, file: file ?? filename, line })),
        ),
      },
    }
  },
})

function countSeverities(findings: { severity: Severity }[]): Record<Severity, number> {
  const counts = { CRITICAL: 0, HIGH: 0, MEDIUM: 0, LOW: 0 }
  for (const { severity } of findings) counts[severity]++
  return counts
}
