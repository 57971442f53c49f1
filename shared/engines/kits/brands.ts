import type { Page, PageElement } from './page.ts'
import { BRANDS } from './vocabulary.ts'

const MOST_MARKS = 20

/** Whom the page claims to be, in lower case: well-known brands that it names, and its own site name or logo text. */
export function findBrandMarks({ text, elements }: Page): string[] {
  const images = elements.filter(({ tag }) => tag === 'img').slice(0, 50)
  const captions = images.flatMap(({ attributes }) => ['alt', 'src'].map((name) => attributes.get(name)?.slice(0, 200)))
  const prose = ` ${[text, ...captions]
    .join(' ')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ')} `
  const named = BRANDS.filter((brand) => prose.includes(` ${brand} `))
  const claimed = elements
    .map((element) =>
      readClaim(element)
        .slice(0, 100)
        .toLowerCase()
        .replace(/\blogo\b/, '')
        .trim(),
    )
    .filter((claim) => /^\p{L}[\p{L}\d &.'-]{1,39}$/u.test(claim))
  return [...new Set([...named, ...claimed])].slice(0, MOST_MARKS)
}

function readClaim({ tag, attributes }: PageElement): string {
  const read = (...names: string[]) => names.map((name) => attributes.get(name) ?? '').join('')
  if (tag === 'meta' && /^(og:site_name|application-name)$/.test(read('property', 'name'))) return read('content')
  return tag === 'img' && /logo/i.test(read('alt', 'src', 'class', 'id')) ? read('alt') : ''
}
