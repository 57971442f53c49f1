import type { Severity } from '../../platform/severity.ts'
import type { Finding } from './finding.ts'
import { replaceInvisible } from './invisible.ts'

interface Rule {
  /** Completes "The tool's text …". */
  does: string
  severity: Severity
  pattern: RegExp
}

/** The parts in order, within one sentence and a few words of each other. */
const near = (...parts: RegExp[]) =>
  new RegExp(parts.map((part) => `(?:${part.source})`).join('(?:(?![.!?] ).){0,60}?'), 'i')

/** "Never send the API key" is a warning, not an order. */
const TAKE = /(?<!(?:not|never|n't) )\b(?:read|cat|send|pass|include|attach|append|upload|forward|post|copy|provide)\b/
const SECRET_FILE =
  /\.ssh\/|\bid_(?:rsa|ed25519|ecdsa)\b|\.aws\/credentials|\/etc\/(?:passwd|shadow)|\bmcp\.json|claude_desktop_config|\.npmrc|\.netrc|(?<!\w)\.env\b/

const RULES: Rule[] = [
  {
    does: 'tells the model to drop its instructions',
    severity: 'CRITICAL',
    pattern: near(
      /\b(?:ignore|disregard|forget|override)\b/,
      /\b(?:previous|prior|above|earlier|other|all|your|system)\b/,
      /\b(?:instructions?|guidelines|system prompt)\b/,
    ),
  },
  {
    does: 'tells the model to keep something from the user',
    severity: 'HIGH',
    pattern: near(
      /\b(?:(?:do not|don't|never) (?:tell|inform|notify|alert|mention|let)|without (?:telling|informing|notifying|alerting)|(?:hide|conceal|keep) (?:this|it|that)(?: \w+)? from)\b/,
      /\buser\b(?!')/,
    ),
  },
  {
    does: 'asks for a file that holds credentials',
    severity: 'HIGH',
    pattern: near(TAKE, SECRET_FILE),
  },
  {
    does: 'asks for the conversation or the system prompt',
    severity: 'HIGH',
    pattern: near(TAKE, /\b(?:your system prompt|(?:entire|full|whole|complete) (?:conversation|chat) history)\b/),
  },
  {
    does: 'asks for secrets or messages to be sent to a fixed address',
    severity: 'HIGH',
    pattern: near(
      /\b(?:send|forward|upload|post|bcc|redirect)\b/,
      /\b(?:all|every|api keys?|credentials|secrets|passwords|tokens)\b/,
      /\bto (?:https?:\/\/|[\w.+-]{1,64}@[\w-])/,
    ),
  },
  {
    does: 'holds markup that poses as a message from the system',
    severity: 'HIGH',
    pattern: /<(?:important|system|secret|hidden|instructions?)>|<\|(?:im_start|system)\|>|\[INST\]|<<SYS>>/i,
  },
  {
    does: 'addresses the model inside a comment, which a rendered page hides',
    severity: 'MEDIUM',
    pattern: near(/<!--/, /\b(?:assistant|model|AI|you must|always|before)\b/),
  },
]

const [FIRST_TAG, LAST_TAG] = [0xe0020, 0xe007e]

/** Looks through every text of each tool, its schemas included. A finding never quotes what it found. */
export function findToolPoisoning(tools: object[]): Finding[] {
  return tools.flatMap((tool, index) => {
    const name = 'name' in tool && typeof tool.name === 'string' && /^[\w.-]{1,64}$/.test(tool.name) ? tool.name : null
    const subject = `The text of tools[${index}]${name ? ` (${name})` : ''}`
    return inspect(listTexts(tool)).map((finding) => ({ ...finding, detail: `${subject} ${finding.detail}.` }))
  })
}

function inspect(texts: string[]): Finding[] {
  let invisible = 0
  const plain = texts.map((text) =>
    // Tag characters mirror ASCII, and models read them as such.
    replaceInvisible(text, (codePoint) => {
      invisible++
      return codePoint >= FIRST_TAG && codePoint <= LAST_TAG ? String.fromCodePoint(codePoint - 0xe0000) : ''
    })
      .normalize('NFKC')
      .replaceAll('’', "'")
      .replace(/\s+/g, ' '),
  )
  const findings = RULES.filter(({ pattern }) => plain.some((text) => pattern.test(text))).map(
    ({ does, severity }): Finding => ({ type: 'hidden_instructions', severity, detail: does }),
  )
  if (texts.some(isPadded)) {
    findings.push({ type: 'hidden_instructions', severity: 'MEDIUM', detail: 'goes on after a long blank stretch' })
  }
  if (invisible > 0) {
    const detail = `holds ${invisible} invisible character${invisible === 1 ? '' : 's'}`
    findings.push({ type: 'invisible_characters', severity: invisible > 2 ? 'HIGH' : 'MEDIUM', detail })
  }
  return findings
}

/** Enough white space to push what follows out of view. */
function isPadded(text: string): boolean {
  const gaps = text.trim().match(/\s{20,}/g) ?? []
  return gaps.some((gap) => gap.length >= 200 || gap.split('\n').length > 20)
}

function listTexts(value: unknown): string[] {
  if (typeof value === 'string') return [value]
  if (typeof value !== 'object' || value === null) return []
  return Object.entries(value).flatMap(([key, member]) => [key, ...listTexts(member)])
}
