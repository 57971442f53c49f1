/** What a model reads and a person does not see: controls, format characters, tags, selectors and fillers. */
const INVISIBLE = /(?![\t\n\r])[\p{Cc}\p{Default_Ignorable_Code_Point}]/gu

/** Where such characters are ordinary: inside an emoji, and as joiners or marks in the scripts that need them. */
const ORDINARY = [
  /\u{1F3F4}\u{E0067}\u{E0062}[\u{E0061}-\u{E007A}]{3}\u{E007F}/u,
  /[\p{Extended_Pictographic}\p{Emoji_Modifier}]\uFE0F?\u200D(?=\p{Extended_Pictographic})/u,
  /\p{Extended_Pictographic}[\uFE0E\uFE0F]|[#*0-9]\uFE0F\u20E3/u,
  /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Devanagari}\p{sc=Bengali}\p{sc=Kannada}\p{sc=Malayalam}\p{sc=Sinhala}\p{sc=Tamil}\p{sc=Telugu}][\u200C-\u200F]/u,
]
const ORDINARY_OR_INVISIBLE = new RegExp(
  `(${ORDINARY.map((pattern) => pattern.source).join('|')})|${INVISIBLE.source}`,
  'gu',
)

/** Replaces each invisible character that has no ordinary reason to be there. */
export function replaceInvisible(text: string, replace: (codePoint: number) => string): string {
  return text.replace(ORDINARY_OR_INVISIBLE, (found, ordinary) => ordinary ?? replace(found.codePointAt(0) ?? 0))
}

/** Spells them out, as in `<U+200B>`. */
export function revealInvisible(text: string): string {
  return replaceInvisible(text, (codePoint) => `<U+${codePoint.toString(16).toUpperCase().padStart(4, '0')}>`)
}
