import { type Rewritten, rewrite } from './rewrite.ts'

const IS_HTML = /<(?:html|body|div|table|p|br|a|img|form)[\s/>]/i

/** What names a standard or a style, and nothing that the page links to. */
const BOILERPLATE =
  /<!doctype[^<>]{0,300}>|\bxmlns(?::\w{1,20})?=["'][^"'<>]{0,200}["']|\bclass=["'][^"'<>]{0,300}["']/gi
const STYLE_SHEET = /<style\b[\s\S]*?(?:<\/style>|$)/gi

const NAMED: Record<string, string> = {
  amp: '&',
  apos: "'",
  colon: ':',
  commat: '@',
  gt: '>',
  lt: '<',
  period: '.',
  quot: '"',
  shy: '',
  sol: '/',
}
const REFERENCE = /&(?:#\d{1,7}|#x[\da-f]{1,6}|[a-z]{2,8});/gi

/** Leaves the text and the attributes of HTML as a browser reads them. Quotes and tags already end an indicator. */
export function decodeMarkup(source: Rewritten): Rewritten {
  // A link that was copied out of a page often keeps this one reference.
  if (!IS_HTML.test(source.text)) return rewrite(source, /&amp;/g, () => '&')
  const content = [STYLE_SHEET, BOILERPLATE].reduce((text, pattern) => rewrite(text, pattern, () => ' '), source)
  return rewrite(content, REFERENCE, decodeReference)
}

/** The other named characters, such as `&nbsp;` and `&copy;`, are no part of an indicator. */
function decodeReference(reference: string): string {
  const name = reference.slice(1, -1).toLowerCase()
  if (!name.startsWith('#')) return Object.hasOwn(NAMED, name) ? (NAMED[name] ?? '') : ' '
  const code = Number(`0${name.slice(1)}`)
  return code <= 0x10ffff ? String.fromCodePoint(code) : ' '
}
