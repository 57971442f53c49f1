import { scanText } from '../../shared/engines/secrets/scan.ts'
import type { Severity } from '../../shared/platform/severity.ts'
import { readText } from '../read-text.ts'

export interface Finding {
  file: string
  line: number
  type: string
  description: string
  severity: Severity
  fingerprint: string
  llm_provider: string | null
}

const WINDOW = 8 * 2 ** 20
/** Longer than any secret with its surroundings, so that each lies whole in some window. */
const OVERLAP = 64 * 1024

/** The secrets in a file of any size, read in windows that overlap. */
export async function* scanFile(file: string, encoding?: string): AsyncGenerator<Finding> {
  let text = ''
  let firstLine = 1
  /** Bytes at the window's start whose secrets the window before has reported. */
  let covered = 0
  function* scanUpTo(endByte: number): Generator<Finding> {
    for (const { line, type, description, severity, fingerprint, llmProvider, byteOffset } of scanText(text).secrets) {
      if (byteOffset < covered || byteOffset >= endByte) continue
      yield { file, line: firstLine + line - 1, type, description, severity, fingerprint, llm_provider: llmProvider }
    }
  }
  try {
    for await (const piece of readText(file, { encoding, gunzip: false, isQuiet: true })) {
      text += piece
      if (text.length < WINDOW) continue
      yield* scanUpTo(Buffer.byteLength(text.slice(0, -OVERLAP)))
      firstLine += text.slice(0, -2 * OVERLAP).split('\n').length - 1
      text = text.slice(-2 * OVERLAP)
      covered = Buffer.byteLength(text.slice(0, OVERLAP))
    }
  } finally {
    // A secret before the place where a file breaks off is still a finding.
    yield* scanUpTo(Number.POSITIVE_INFINITY)
  }
}
