/** What a pattern's match stands for. */
export type Spelling = [pattern: RegExp, plain: string]

/**
 * The ways in which reports defuse an indicator, and what copying adds to one. They are undone in this order. Every
 * repetition is bounded, so that each pattern is linear in a text of any length.
 */
export const DEFANGED_SPELLINGS: Spelling[] = [
  [/[\u00ad\u200b\u2060\ufeff]/g, ''],
  [/ ?(?:\\?[[({]){1,2} ?(?:\.|dot) ?(?:\\?[\])}](?:\](?=\w))?) ?/gi, '.'],
  [/ ?\\?[[({] ?(?:@|at) ?\\?[\])}] ?/gi, '@'],
  // One bracket of the pair was forgotten.
  [/(?<=[a-z0-9])(?:\[\.|(?<!\[[^\]\s]{0,64})\.\])(?=[a-z0-9])(?![^[\s]{0,64}\])/gi, '.'],
  // After a scheme, a browser reads the backslash as the end of the host.
  [/(?<=[a-z0-9])\\\.(?=[a-z0-9])(?<!\/\/\S{0,255})/gi, '.'],
  [/\[:\/\/\]|\[:\/\]\/|[[({]:[\])}]\/\/|:\[\/\/\]|:\\\/\\\//g, '://'],
  [/\[:\]/g, ':'],
  [/\[\/\]/g, '/'],
  [/(?:\b(?:h(?:t?xx|xt|tx|zz|\*\*|__|\[(?:tt|xx)\])p|htt\[p\]|meow)|\[http\])(?=s?:)/gi, 'http'],
  [/\bfxp(?=s?:\/)/gi, 'ftp'],
]

/** One value as it was before it was defused. */
export function refang(text: string): string {
  if (!MAY_BE_DEFANGED.test(text)) return text.trim()
  return DEFANGED_SPELLINGS.reduce((plain, [pattern, meant]) => plain.replace(pattern, meant), text).trim()
}

/** Most values hold none of the spellings, and an import reads millions. */
const MAY_BE_DEFANGED = /[[\]({\\\u00ad\u200b\u2060\ufeff]|(?:(?<!htt)ps?|ws?):/i
