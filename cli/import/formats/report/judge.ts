// Decides whether a report accuses an indicator, or only names it.

import { guardIndicator } from '../../../../shared/corpus/indicators/guard.ts'
import { A_PATTERN, MARKED_HARMLESS } from '../../../../shared/engines/lists/entry.ts'
import { IMITATION } from '../../../../shared/engines/lists/harmless.ts'
import { A_FILE_NAME } from '../../../../shared/engines/lists/screen.ts'
import type { Found } from '../../../../shared/identifiers/extract/result.ts'
import { parseIndicator } from '../../../../shared/identifiers/indicator.ts'
import { attempt } from '../../../../shared/identifiers/invalid.ts'
import { getUrlHost } from '../../../../shared/identifiers/url.ts'
import { A_REFERENCE, findTopic, type Topic } from '../../labels.ts'
import { ACCUSING, BORROWING, BULLET, type Section } from './sections.ts'

export interface Context {
  section: Section
  /** That of the table's column. */
  topic?: Topic
  /** The text on each side within the line or cell, without other indicators. */
  before: string
  after: string
  /** The report defangs its hosts and links, so one that it leaves plain is most likely harmless. */
  defangs: boolean
  /** Nearly every line is a bare value. */
  isList: boolean
}

export type Judgement = 'accused' | 'mentioned' | { skipped: string }

export const isHash = (type: string): boolean => /^(md5|sha1|sha256)$/.test(type)

const LABEL = /^([^:]{1,60}):\s/
/** Senders are forged, and relays are other people's servers. */
const MAIL_HEADER = /^\W*(received(-spf)?|from|to|cc|sender|reply-to|return-path|message-id|subject|x-[\w-]+)\s*:/i
const NAMES_HASH = /\b(sha-?(1|256)?|md5|hash(es)?)\d*\b/i
const CALLED_GENUINE = /\b(legit\w*|official|real|genuine|victim's)\b/i
const NAMES_BYSTANDER =
  /\b(legit\w*|official|real|genuine|original|abus\w*|services?|platforms?|providers?|brands?|victims?|target\w*|such as|like|via)\b/i
/** What must stand right before a domain in a sentence, or right after it. */
const ACCUSES_NEXT =
  /\b((c2|c&c|cnc|control|malicious|phishing|scam|attacker.controlled|payload)( \w+){0,2}( (at|on|is|was|are|were))?|(beacon|connect|exfiltrat|call)\w*( \w+){0,2} to|(download|fetch)\w*( \w+){0,3} from|contact(s|ed)|block)(\W*( and| or)?)\W*$/i
const ACCUSES_LAST = /^\W*(is|was|are|were|as)( \w+){0,2} (c2|c&c|malicious|phishing|scam)\b/i
/** What stands before `<token>` in a link to a shared service is everyone's. */
const PLACEHOLDER = /^<(?!br\b)[a-z]/i
/** The path of something to read. */
const ARTICLE = /\/(blogs?|news|research|posts?|articles?|papers?|status)\/|[a-z]{2}-[a-z]+-[a-z]+-[a-z]{2}|\.pdf\b|\[/i

const countWords = (text: string) => text.match(/\p{L}{2,}/gu)?.length ?? 0

export function judge(found: Found, context: Context): Judgement {
  const before = context.before.replace(BULLET, '')
  const label = LABEL.exec(before)?.[1] ?? ''
  for (const topic of [findTopic(label), context.topic, context.section.topic]) {
    const skipped = topic && exclude(topic, found, NAMES_HASH.test(label) && topic === context.section.topic)
    if (skipped) return { skipped }
  }
  if (isHash(found.type)) return judgeHash(before)
  if (MAIL_HEADER.test(before)) return 'mentioned'
  if (PLACEHOLDER.test(context.after) && isOnProtectedHost(found)) return { skipped: A_PATTERN }

  const lead = before.replace(LABEL, '')
  const leadWords = countWords(lead.replace(/\b(tcp|udp|port|https?|dns|get|post|utc)\b/gi, ''))
  const goesOn =
    (leadWords > 0 ? /^[`,]? [a-z]/ : /^[`,]?( [a-z]+){2}/).test(context.after) && !/^ port\b/.test(context.after)
  const isItem = leadWords <= 2 && !/ to $/.test(lead) && !(goesOn && (leadWords > 0 || found.type === 'domain'))
  if (IMITATION.test(lead.slice(-60))) return 'mentioned'
  const isSite = found.type === 'domain' || /^https?:\/\/[^/]*[a-z]\/$/.test(found.value)
  if ((context.section.borrows || BORROWING.test(label)) && (isSite || found.type === 'email')) return 'mentioned'
  if (!found.isDefanged) return isItem && isPlainItem(found, label, lead, context) ? 'accused' : 'mentioned'
  if (isItem) return 'accused'
  if (!isSite) return CALLED_GENUINE.test(lead.slice(-60)) || isOnProtectedHost(found) ? 'mentioned' : 'accused'
  // Authors defang every site in a sentence, also that of the service that was used for something.
  const accuses =
    (ACCUSES_NEXT.test(before.slice(-80)) && !/^\W*for\b/.test(context.after)) || ACCUSES_LAST.test(context.after)
  return accuses && !NAMES_BYSTANDER.test(before + context.after) ? 'accused' : 'mentioned'
}

/** A sentence names a vendor's page as often as it names an attacker's page on that vendor's host. */
function isOnProtectedHost({ type, value }: Found): boolean {
  return type === 'url' && attempt((url) => guardIndicator(parseIndicator(getUrlHost(url))), value) === null
}

function exclude(topic: Topic, { type, isDefanged, written }: Found, isCalledHash: boolean): string | null {
  if (topic === 'harmless') return MARKED_HARMLESS
  if (isHash(type)) return topic === 'no file hash' && !isCalledHash ? "hex digits that are no file's hash" : null
  if (topic === 'reference') return A_REFERENCE
  if (topic === 'bystander') return 'a victim or a target'
  const mayBeFile = (type === 'domain' || type === 'url') && !isDefanged && !written.includes('://')
  return topic === 'file' && mayBeFile ? A_FILE_NAME : null
}

/** Keys, ids and passwords are written in hex too, mostly in code. */
function judgeHash(before: string): Judgement {
  const near = before.slice(-30)
  if (NAMES_HASH.test(near)) return 'accused'
  return /[=/\\@_-]["']?$|[=:] ?["']$/.test(near) || findTopic(near) === 'no file hash' ? 'mentioned' : 'accused'
}

/** A value that is not defanged counts only where the report lists it. */
function isPlainItem({ type, value, written }: Found, label: string, lead: string, context: Context): boolean {
  const { section, defangs, isList, after } = context
  if (/[="(<[]/.test(lead) || /^[:;|.]\S/.test(after)) return false
  const isAlone = countWords(lead + after) === 0
  const isAnnounced = label ? ACCUSING.test(label) : section.accuses && !section.cites
  if (type === 'url') {
    if (defangs || countWords(lead) > 0 || ARTICLE.test(value)) return false
    // No one cites a page by its IP address, and a list cites none without its scheme.
    if (isAnnounced || /^https?:\/\/[\d.:]+\//.test(value)) return true
    return isList && !label && (!section.cites || !/^(http|www\.)/i.test(written))
  }
  if (type === 'email') return isAlone && (!label || isAnnounced)
  if (type !== 'domain') return true
  if (defangs) return isAlone && !label
  return countWords(lead) === 0 && (!label || isAnnounced || /\b(domain|host(name)?)s?$/i.test(label))
}
