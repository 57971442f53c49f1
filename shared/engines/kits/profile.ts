import { getBands, hashRuns, hashText, sample } from './hashing.ts'
import type { PageElement } from './page.ts'
import { COMMONPLACE_WORDS, FRAMEWORK_PREFIXES } from './vocabulary.ts'

/** What is kept of a page to compare it with others. It holds only hashes. */
export interface Profile {
  /** The start of the skeleton, in order. */
  skeleton: number[]
  /** A sample of the token runs of each script that the page's author wrote. */
  scripts: number[][]
  /** Field names, ids, classes and form handlers' file names that are peculiar to the page. */
  ownNames: number[]
  /** Those that any login page might use. */
  commonNames: number[]
}

export const SCRIPT_SAMPLE = 128
const LONGEST_SKELETON = 1000
const MOST_SCRIPTS = 12
const MOST_NAMES = 300
const RUN_WIDTH = 5

export function getProfile(elements: PageElement[], skeleton: string[], ownScripts: string[][]): Profile {
  const names = listNames(elements)
  return {
    skeleton: skeleton.slice(0, LONGEST_SKELETON).map(hashText),
    scripts: ownScripts.slice(0, MOST_SCRIPTS).map((shape) => sample(hashRuns(shape, RUN_WIDTH), SCRIPT_SAMPLE)),
    ownNames: sample(names.filter((name) => !isCommonplace(name)).map(hashText), MOST_NAMES),
    commonNames: sample(names.filter(isCommonplace).map(hashText), MOST_NAMES),
  }
}

/** The keys under which a kit is indexed, and by which a page finds the kits that are worth comparing with it. */
export function getSearchKeys({ skeleton, scripts }: Profile): number[] {
  const counts = new Map<number, number>()
  // Numbered, so that ten rows of a table differ from one.
  const pairs = hashRuns(skeleton, 2).map((pair) => {
    counts.set(pair, (counts.get(pair) ?? 0) + 1)
    return hashText(`${pair} ${counts.get(pair)}`)
  })
  return [...new Set([...getBands(pairs), ...scripts.map((runs) => hashText(runs.join()))])]
}

function listNames(elements: PageElement[]): string[] {
  const names = new Set<string>()
  for (const { tag, attributes } of elements.slice(0, LONGEST_SKELETON)) {
    if (tag === 'meta') continue
    const read = (name: string) => attributes.get(name)?.slice(0, 500) ?? ''
    const handler = read('action').split(/[?#]/, 1)[0]?.split('/').at(-1) ?? ''
    for (const name of [read('name'), read('id'), handler, ...read('class').split(/\s+/)]) {
      // Digits within a name mark a utility class, or a name made per victim.
      if (/^[a-z_][a-z_.-]{1,39}\d?$/i.test(name)) names.add(name)
    }
  }
  return [...names]
}

function isCommonplace(name: string): boolean {
  const words = name
    .replace(/(?<=[a-z])(?=[A-Z])/g, '-')
    .toLowerCase()
    .split(/[^a-z]+/)
  return FRAMEWORK_PREFIXES.has(words[0] ?? '') || words.every((word) => word.length < 3 || COMMONPLACE_WORDS.has(word))
}
