import type { PageElement } from './page.ts'
import { IGNORED_TAGS, STRUCTURAL_ATTRIBUTES } from './vocabulary.ts'

/** A field counts by what it asks for, as the rest of its name may hold a brand or be made per victim. */
const PURPOSE = /(?<![a-z])(?:otp|cvv|cvc|pin|ssn|dob|pwd)(?![a-z])|pass|mail|user|login|phone|card|seed|phrase/g

/** One token for each element, free of wording, addresses, classes, ids and the order of attributes. */
export function getSkeleton(elements: PageElement[]): string[] {
  return elements.filter(({ tag }) => !IGNORED_TAGS.has(tag)).map(describeElement)
}

function describeElement({ tag, attributes }: PageElement): string {
  const read = (name: string) => attributes.get(name)?.slice(0, 100).trim().toLowerCase() ?? ''
  const present = [...attributes.keys()].filter((name) => STRUCTURAL_ATTRIBUTES.has(name)).sort()
  const kind = tag === 'input' ? read('type') || 'text' : tag === 'form' ? read('method') || 'get' : ''
  const purpose = tag === 'input' && kind !== 'hidden' ? read('name').match(PURPOSE)?.at(-1) : ''
  // A custom element is often named after the brand.
  return [tag.includes('-') ? 'custom' : tag.slice(0, 20), kind, purpose, ...present].join(' ').trim()
}
