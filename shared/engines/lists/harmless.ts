// How lists and reports say that a value is harmless, in English.

const ALLOW_LIST =
  /^((white|allow|safe|pass|ignore)list(ed|s)?|allow(ed)?|permit(ted)?|exceptions?|exclu(de|ded|sions)|trusted|safe|legit(imate)?|benign|harmless|clean|(known)?good|falsepositives?)(domains?|hosts?|ips?|urls?|sites?|hashes|files?|addresses|entries|list)?$/
const DENY_LIST =
  /^((black|block|deny)list(ed|s)?|deny|denied|block(ed)?|banned|malicious|bad|phishing)(domains?|hosts?|ips?|urls?|sites?|hashes|files?|addresses|entries|list)?$/

const toLetters = (name: string) => (name.length > 60 ? '' : name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, ''))

/** Whether a whole name or cell, such as `allowed_domains` or `Benign`, says so. */
export function namesAllowList(name: string): boolean {
  return ALLOW_LIST.test(toLetters(name))
}

export function namesDenyList(name: string): boolean {
  return DENY_LIST.test(toLetters(name))
}

/** Whole words, and not the parts of a host name or a path. */
const wholeWords = (pattern: RegExp) =>
  new RegExp(String.raw`(?<![\w./\\-])(?:${pattern.source})(?![\w/-]|\.\w|\[)`, 'i')

const ACQUITTAL = wholeWords(
  /not (?:\w{1,20} ){0,2}malicious|non-? ?malicious|false.positives?|(?:do not|don't) block|not an? (?:ioc|indicator)/,
)
const HARMLESS = wholeWords(
  /legit|legitimate|benign|harmless|known.good|(?:white|allow).?list(?:ed)?|connect(?:ivity|ion) (?:check|test)s?|ip(?: address)? (?:check|lookup)s?|(?<=^\W{0,9}|[|(,]\W{0,9})clean(?! up)|clean (?:loader|file|exe|executable|dll|app|application|binary|copy|installer)s?/,
)

/** After one of these, "legitimate" describes what is imitated. */
export const IMITATION: RegExp =
  /\b(?:impersonat|spoof|masquerad|mimic|imitat|pos(?:es?|ing) as|disguis|typo-?squat|look(?:s|ing)?[ -]?a?like|resembl|pretend)/i
const ACCUSATION =
  /\b(?:malicious|fake|trojani[sz]|backdoored|patched|modified|infected cop|inject|(?:side.?)?loaded (?:by|via|through|with|using)|not\b)/i

const LONGEST_REMARK = 2000

/** Whether a remark calls its subject harmless. "Loaded by a legitimate program" does not. */
export function saysHarmless(remark: string): boolean {
  const text = remark.slice(0, LONGEST_REMARK)
  if (ACQUITTAL.test(text)) return true
  const at = text.search(HARMLESS)
  return at >= 0 && ![IMITATION, ACCUSATION].some((pattern) => pattern.test(text.slice(0, at)))
}
