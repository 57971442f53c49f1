// Follows the headings of a report in plain text, Markdown or AsciiDoc.
import { findTopic, type Topic, toWords } from '../../labels.ts'

export interface Section {
  topic?: Topic
  /** Its heading announces indicators. */
  accuses: boolean
  /** Its heading, or the sentence before it, points to something to read. */
  cites: boolean
  /** Its heading says that the hosts and addresses are other people's, which the attacker only used. */
  borrows: boolean
}

export const BULLET: RegExp = /^\s*(?:(?:[-*+•·–>]{1,5}|\d{1,3}[.)])\s+|[•·]\s*)/
const MARKED_HEADING = /^(#{1,6}|={1,6})\s+\S/

export const ACCUSING: RegExp =
  /\b(c2s?|c&c|cnc|command.and.control|malicious|malware|phish\w*|scams?|payloads?|download\w*|exfil\w*|beacon\w*|attacker\w*|iocs?|indicators?|infrastructure|distribution)\b/i
const NAMES_VALUES = /\b(urls?|domains?|ips?|servers?|hosts?|hostnames?|network|traffic)\b/i
export const BORROWING: RegExp =
  /\b(compromised|hijacked|abused|abusing|sender|sending address|header|stun|mining pool|rpc|registrar|public (resolver|service))/i
const CITING =
  /\b(blog|posts?|articles?|papers?|whitepaper|reports?|research|advisory|available|published|see|read|more|details|found)\b/i

/** Marked headings have the depths 1 to 6, and hold the plain ones, which hold the bullets that end in a colon. */
const PLAIN_DEPTH = 10
const BULLET_DEPTH = 20
const LONGEST_HEADING = 12

function findBulletDepth(text: string): number | undefined {
  const bullet = BULLET.exec(text)?.[0]
  return bullet ? BULLET_DEPTH + bullet.replaceAll('\t', '    ').length : undefined
}

export class Sections {
  readonly #open: (Section & { depth: number })[] = []
  #isTitle = true

  /** The nearest heading that has a topic gives it. References have no parts, so any heading ends them. */
  get current(): Section {
    const nearest = this.#open.at(-1)
    const marked = this.#open.findLast(({ depth }) => depth < PLAIN_DEPTH)
    const applies = (one: Section & { depth: number }) =>
      one.topic && (one.topic !== 'reference' || one === marked || one.depth >= PLAIN_DEPTH)
    const { accuses = false, cites = false, borrows = false } = nearest ?? {}
    return { topic: this.#open.findLast(applies)?.topic, accuses, cites, borrows }
  }

  /** Closes the sections that a line stands outside of. What is under a bullet runs to the next bullet or heading. */
  enter(text: string): void {
    const depth = findBulletDepth(text)
    if (depth) this.#close(depth)
    else if (this.#open.at(-1)?.topic === 'reference' && /^notes?:/i.test(text)) this.#close(PLAIN_DEPTH)
  }

  /** Takes a line for the heading of those that follow. `words` is that line without its indicators. */
  open(text: string, words: string): void {
    const marks = MARKED_HEADING.exec(text)?.[1]?.length
    const indent = Math.min(text.length - text.trimStart().length, 9)
    // A title speaks of the whole story, in which a legitimate program may well play a part.
    const length = toWords(words).split(' ').length
    const isTitle = this.#isTitle && (marks ?? 1) === 1 && length > 3
    const depth = marks && !isTitle ? marks : (findBulletDepth(text) ?? PLAIN_DEPTH + indent)
    this.#isTitle = false
    this.#close(depth)
    const accuses = !isTitle && length <= LONGEST_HEADING && (ACCUSING.test(words) || NAMES_VALUES.test(words))
    this.#open.push({
      depth,
      topic: findTopic(words),
      accuses,
      cites: CITING.test(words),
      borrows: !isTitle && BORROWING.test(words),
    })
  }

  #close(depth: number): void {
    while ((this.#open.at(-1)?.depth ?? 0) >= depth) this.#open.pop()
  }
}

export function isMarkedHeading(text: string): boolean {
  return MARKED_HEADING.test(text)
}
