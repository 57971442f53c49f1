import { Buffer } from 'node:buffer'
import { Passage, type PlacedMatch } from '../passage.ts'
import { Hunk, type HunkHeader, parseHunkHeader } from './hunk.ts'
import { readGitPaths, readNewPath, readPath } from './paths.ts'
import { type Row, toPieces, toRow } from './row.ts'

export interface DiffPlace {
  /** Null where the diff names none, and in the text between files, such as a commit's message. */
  file: string | null
  commit: string | null
}

/** Git's ids of a file's content. A merge has several before. */
export interface Blobs {
  before: string[]
  after: string
}

export interface DiffOptions {
  /** Its line counts in the new file, and its byte offset in the diff. */
  onMatch(match: PlacedMatch, place: DiffPlace): void
  /** A file whose new content the diff does not show. */
  onBinary(place: DiffPlace, blobs: Blobs | null): void
  /** We asked git for it. So it is unified, and a merge adds only the lines that none of its parents had. */
  isOwn?: boolean
  /** It has no headers, so its first rows are changes. */
  isFragment?: boolean
}

const COMMIT = /^(?:commit|From) ([0-9a-f]{7,64})(?:\s|$)/
const FILE_START = /^diff (?:--(git|cc|combined) |-[a-zA-Z-])/
const GIT_HEADER =
  /^(?:index|mode|(?:old|new|new file|deleted file) mode|(?:dis)?similarity index|(?:rename|copy) from|---) /
const BLOBS = /^index ([\da-f,]+)\.\.([\da-f]+)/
const NEW_NAME = /^(?:rename|copy) to /
const BINARY = /^(?:Binary files |GIT binary patch|Cannot display: file marked as a binary)/
const BINARY_DATA = /^(?:(?:literal|delta) \d+|[A-Za-z](?:[!-~]{5})+)?\r?\n?$/

/**
 * Scans what a diff adds, as the diff arrives in pieces of any size. What is neither a header nor a hunk is scanned
 * as plain text, so that nothing but a binary file goes unread.
 */
export class DiffReader {
  readonly totals = { commits: 0, textFiles: 0, addedBytes: 0, binaryBytes: 0 }
  readonly #options: DiffOptions
  #rest = ''
  #offset = 0
  /** A row waits for the next, by which a header is told from a line that looks like one. */
  #waiting: Row | undefined
  #previous = ''
  #state: 'header' | 'binary' | 'body'
  #place: DiffPlace = { file: null, commit: null }
  #blobs: Blobs | null = null
  #isGit = false
  #isDeleted = false
  #isCounted = false
  #hunk: Hunk | undefined
  #prose: Passage | undefined
  /** Rows since the start, or since the row that named a commit. */
  #line = 0

  constructor(options: DiffOptions) {
    this.#options = options
    this.#state = options.isFragment ? 'header' : 'body'
  }

  write(text: string): void {
    let start = 0
    for (let end = text.indexOf('\n') + 1; end > 0; end = text.indexOf('\n', start) + 1) {
      this.#push(this.#rest + text.slice(start, end))
      this.#rest = ''
      start = end
    }
    this.#rest += text.slice(start)
  }

  end(): void {
    if (this.#rest) this.#push(this.#rest)
    if (this.#waiting) this.#read(this.#waiting, '')
    this.#close()
  }

  #push(raw: string): void {
    const hasMark = this.#offset === 0 && raw.startsWith('\uFEFF')
    const row = hasMark ? toRow(raw.slice(1), 3) : toRow(raw, this.#offset)
    this.#offset = row.offset + row.size
    if (this.#waiting) this.#read(this.#waiting, row.text)
    this.#waiting = row
  }

  #read(row: Row, next: string): void {
    this.#line++
    if (!this.#readBoundary(row.text, next) && !this.#hunk?.take(row)) this.#readOutside(row)
    this.#previous = row.text
  }

  /** Whether the row starts a hunk, a file or a commit. */
  #readBoundary(text: string, next: string): boolean {
    switch (text[0]) {
      case '@': {
        const header = parseHunkHeader(text)
        // A hand-written header may leave out its numbers.
        if (!header && !(this.#state === 'header' && text.startsWith('@@'))) return false
        this.#startHunk(header)
        return true
      }
      case '+':
        return text.startsWith('+++ ') && this.#readNewName(text, next)
      case 'd':
        return this.#readFileStart(text)
      case 'c':
      case 'F':
        return this.#readCommit(text)
      default:
        return false
    }
  }

  #readNewName(text: string, next: string): boolean {
    // Inside a hunk, `+++ ` is an added line that starts with `++ `. Hand-written diffs miscount, though.
    const isBetweenHeaders = this.#previous.startsWith('--- ') && next.startsWith('@@')
    if (this.#hunk && !this.#hunk.isFull && (this.#isGit || !isBetweenHeaders)) return false
    if (this.#state === 'header') this.#place = { ...this.#place, file: readNewPath(text.slice(4), this.#place.file) }
    else this.#startFile(readNewPath(text.slice(4), null), false)
    return true
  }

  #readFileStart(text: string): boolean {
    const [start, kind] = FILE_START.exec(text) ?? []
    if (!start) return false
    const paths = text.slice(start.length)
    this.#startFile(kind === 'git' ? readGitPaths(paths) : kind ? readPath(paths) : null, Boolean(kind))
    return true
  }

  #readCommit(text: string): boolean {
    const id = COMMIT.exec(text)?.[1]
    if (!id) return false
    this.#close()
    this.totals.commits++
    this.#place = { file: null, commit: copy(id) }
    this.#state = 'body'
    this.#line = 0
    return true
  }

  #readOutside(row: Row): void {
    const { text } = row
    if (this.#hunk) this.#close()
    if (this.#state === 'binary' && text.length < 80 && BINARY_DATA.test(text)) {
      this.totals.binaryBytes += row.size
      return
    }
    if (this.#readBinary(text) || (this.#state === 'header' && this.#readHeader(text))) return
    if (this.#state === 'header' && /^[+ -]/.test(text)) {
      this.#startHunk(null).take(row)
      return
    }
    this.#state = 'body'
    this.#prose ??= this.#createPassage(this.#line, { ...this.#place, file: null })
    for (const piece of toPieces(row, 0, true)) this.#prose.add(piece)
  }

  #readHeader(text: string): boolean {
    const [newName] = NEW_NAME.exec(text) ?? []
    if (newName) this.#place = { ...this.#place, file: readPath(text.slice(newName.length)) }
    const [, before, after] = BLOBS.exec(text) ?? []
    if (before && after) this.#blobs = { before: copy(before).split(','), after: copy(after) }
    this.#isDeleted ||= text.startsWith('deleted file')
    return newName !== undefined || GIT_HEADER.test(text)
  }

  #readBinary(text: string): boolean {
    const [notice] = BINARY.exec(text) ?? []
    if (!notice || (notice.startsWith('Binary') && !text.trimEnd().endsWith(' differ'))) return false
    const name = text.includes(' and ') ? text.slice(text.lastIndexOf(' and ') + 5, text.lastIndexOf(' differ')) : null
    if (!(this.#state === 'header' && this.#isGit)) this.#startFile(name ? readNewPath(name, null) : null, false)
    if (!this.#isDeleted && name !== '/dev/null') this.#options.onBinary(this.#place, this.#blobs)
    this.#state = notice.startsWith('GIT') ? 'binary' : 'body'
    return true
  }

  #startFile(file: string | null, isGit: boolean): void {
    this.#close()
    this.#place = { ...this.#place, file }
    this.#state = 'header'
    this.#blobs = null
    this.#isGit = isGit
    this.#isDeleted = false
    this.#isCounted = false
  }

  #startHunk(header: HunkHeader | null): Hunk {
    this.#close()
    if (!this.#isCounted) this.totals.textFiles++
    this.#isCounted = true
    this.#state = 'body'
    this.#hunk = new Hunk(
      header,
      this.#createPassage(header?.firstLine ?? 1, this.#place),
      this.#options.isOwn ?? false,
    )
    return this.#hunk
  }

  #createPassage(firstLine: number, place: DiffPlace): Passage {
    return new Passage(firstLine, (match) => this.#options.onMatch(match, place))
  }

  #close(): void {
    this.#hunk?.end()
    this.#prose?.end()
    this.totals.addedBytes += this.#hunk?.added ?? 0
    this.#hunk = undefined
    this.#prose = undefined
  }
}

/** A slice would keep a whole piece of the diff alive for as long as a finding. */
function copy(text: string): string {
  return Buffer.from(text).toString()
}
