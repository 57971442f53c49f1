import { resolve } from 'node:path'
import { readText, Unreadable } from '../read-text.ts'
import { UsageError } from '../usage-error.ts'
import type { Finding } from './tally.ts'

/** Line and commit are no part of it, so that it outlasts edits and rebases. */
type Entry = Pick<Finding, 'file' | 'fingerprint'>

/** Whether an earlier scan, as `--json` printed it, found the same secret in the same file. */
export async function readBaseline(path: string): Promise<(finding: Finding) => boolean> {
  const known = new Set((await readEntries(path)).map(toKey))
  return (finding) => known.has(toKey(finding))
}

async function readEntries(path: string): Promise<Entry[]> {
  try {
    const findings: unknown = JSON.parse((await Array.fromAsync(readText(path))).join(''))?.findings
    if (Array.isArray(findings) && findings.every(isEntry)) return findings
  } catch (error) {
    if (error instanceof Unreadable) throw new UsageError(`${path} ${error.message}.`)
  }
  throw new UsageError(`${path} is no baseline. Make one by saving what scan --json prints.`)
}

function isEntry(value: Partial<Entry> | null): value is Entry {
  return typeof value?.file === 'string' && typeof value.fingerprint === 'string'
}

function toKey({ file, fingerprint }: Entry): string {
  return `${resolve(file)} ${fingerprint}`
}
