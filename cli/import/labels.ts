// What a heading, a label or a column's name says of the values under it.
import { MARKED_HARMLESS } from '../../shared/engines/lists/entry.ts'
import { namesAllowList, saysHarmless } from '../../shared/engines/lists/harmless.ts'

export type Topic = 'harmless' | 'reference' | 'bystander' | 'file' | 'no file hash'

const REFERENCE =
  /\b(references?|refs?|further reading|see also|bibliography|authors?|credits?|acknowledge?ments?|permalink|write ?ups?|(related|original|previous) (articles?|research|posts?|reports?|reporting))\b|^(sources?|resources|blog( posts?)?|reports?|articles?|contact( us)?|(source|report|blog) (urls?|links?))$/
const BYSTANDER =
  /\b(victims?|targets?|targett?ed|spoofed|impersonated|sensors?|honeypots?|recipients?|reporter|analyst)( (e ?mail|sending|web))?( (domains?|sites?|websites?|hosts?|hostnames?|ips?|urls?|address(es)?|e ?mails?|senders?|brands?|organi[sz]ations?|companies|banks|apps|applications|networks|services|list)\b|$)|s targett?ed\b/
const FILE =
  /\b(file ?names?|(file|pdb|folder) ?(paths?|locations?)|paths|folders|pdb|mutex(es)?|registry|detections?|packages?|process(es)?|attachment names?|strings)\b/
const NO_FILE_HASH =
  /\b(certificates?|certs?|thumbprints?|fingerprints?|serials?|keys?|passwords?|tokens?|cookies?|mutex(es)?|imphash(es)?|ja[34]s?|jarm|[gu]uids?|ids?|iv|commit|salt)\b/
const NAMES_NETWORK = /\b(domains?|urls?|hosts?|servers?|c2s?|c ?c|network|traffic)\b/
const NAMES_FILES = /\b(samples?|files?|hashes|binaries|malware|signed)\b/

/** As in "Link to our blog post", and not "Link to a fake report". */
const LINK_TO_READING =
  /^(link|url) (to|of|for) (?!.*\b(fake|malicious|lure|decoy|phishing)\b).*\b(blog|write ?up|advisory)\b/

export const A_REFERENCE = 'a reference'

const LONGEST_TITLE = 10

/** `victimIP` and `Victim-IP:` both give `victim ip`. */
export function toWords(text: string): string {
  return text
    .slice(0, 300)
    .replace(/([a-z]{2})([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()
}

export function findTopic(label: string): Topic | undefined {
  if (namesAllowList(label) || saysHarmless(label.replaceAll('_', ' '))) return 'harmless'
  const words = toWords(label)
  if (words.split(' ').length > LONGEST_TITLE) return undefined
  if (REFERENCE.test(words)) return 'reference'
  if (BYSTANDER.test(words)) return 'bystander'
  if (NO_FILE_HASH.test(words) && !NAMES_FILES.test(words)) return 'no file hash'
  return FILE.test(words) && !NAMES_NETWORK.test(words) ? 'file' : undefined
}

/** Why the comment or description of one value keeps it out, if it does. */
export function judgeRemark(remark: unknown, type: unknown): string | undefined {
  const text = String(remark ?? '')
  if (saysHarmless(text)) return MARKED_HARMLESS
  const isCited = type === 'url' && (findTopic(text) === 'reference' || LINK_TO_READING.test(toWords(text)))
  return isCited ? A_REFERENCE : undefined
}
