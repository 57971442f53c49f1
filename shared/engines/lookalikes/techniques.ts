/** How a lookalike's label was made from the brand's. Any of them may come with another suffix. */
export const TECHNIQUES = [
  'suffix-swap',
  'homoglyph',
  'omission',
  'repetition',
  'transposition',
  'replacement',
  'insertion',
  'hyphenation',
  'addition',
  'double-typo',
  'phishing-word',
  'typo-and-word',
  'embedded-suffix',
  'corpus',
] as const

export type Technique = (typeof TECHNIQUES)[number]
