import type { Outcome } from '../../client/index.ts'
import type { PlacedMatch } from '../../shared/engines/secrets/passage.ts'
import { NotText, Unreadable } from '../read-text.ts'

export interface Finding
  extends Pick<PlacedMatch, 'line' | 'type' | 'description' | 'severity' | 'confidence' | 'fingerprint'> {
  /** `-` is standard input, or the text of a diff outside its files, such as a commit's message. */
  file: string
  commit?: string
  llm_provider: string | null
}

export interface Filters {
  isExcluded(path: string): boolean
  isIgnored(finding: Finding): boolean
  isInBaseline(finding: Finding): boolean
}

/** What a scan has found and passed over. Its fields are what `--json` prints. */
export class Tally {
  /** In a history, a file counts once for each commit that changes it. */
  files_scanned = 0
  commits_scanned: number | undefined
  findings: Finding[] = []
  ignored_count = 0
  baseline_count = 0
  skipped: { path: string; reason: string }[] = []
  unreadable: { path: string; reason: string }[] = []
  readonly #filters: Filters
  readonly #named = new Set<string>()
  #hasReadDiff = false

  constructor(filters: Filters) {
    this.#filters = filters
  }

  add(match: PlacedMatch, file: string, commit: string | null = null): void {
    if (match.hasBadChecksum || this.excludes(file)) return
    const { line, type, description, severity, confidence, fingerprint, llmProvider: llm_provider } = match
    const place = { file, line, ...(commit && { commit }) }
    const finding = { ...place, type, description, severity, confidence, fingerprint, llm_provider }
    if (match.isAllowed || this.#filters.isIgnored(finding)) this.ignored_count++
    else if (this.#filters.isInBaseline(finding)) this.baseline_count++
    else this.findings.push(finding)
  }

  /** Whether `--exclude` leaves the path out, in which case it is named as skipped. */
  excludes(path: string): boolean {
    const isExcluded = path !== '-' && this.#filters.isExcluded(path)
    if (isExcluded) this.skip(path, 'excluded')
    return isExcluded
  }

  /** A path is named once, however many commits change it. */
  skip(path: string, reason: string): void {
    if (!this.#named.has(path)) this.skipped.push({ path, reason })
    this.#named.add(path)
  }

  /** Notes why a file was not read. Any other error is thrown on. */
  fail(path: string, error: unknown): void {
    if (error instanceof NotText) this.skip(path, 'binary')
    else if (error instanceof Unreadable) this.unreadable.push({ path, reason: error.message })
    else throw error
  }

  countDiff(textFiles: number): void {
    this.files_scanned += textFiles
    this.#hasReadDiff = true
  }

  getOutcome(): Outcome {
    if (this.findings.length > 0) return 'flagged'
    // Changes that add nothing, such as a rename, are clean.
    const hasLooked = this.files_scanned > 0 || (this.#hasReadDiff && this.skipped.length === 0)
    return hasLooked && this.unreadable.length === 0 ? 'clean' : 'unknown'
  }
}
