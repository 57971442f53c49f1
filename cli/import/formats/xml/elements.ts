import { SaxesParser } from 'saxes'
import { Unreadable } from '../../../read-text.ts'

export interface Element {
  /** Without its namespace's prefix. */
  name: string
  line: number
  attributes: Record<string, string>
  text: string
  children: Element[]
}

const LONGEST_DOCUMENT_MB = 64
const DEEPEST_NESTING = 64

/** The root of a document, which is held whole. No entity is expanded but XML's own five, and nothing is fetched. */
export async function parseXml(pieces: AsyncIterable<string>): Promise<Element | undefined> {
  const parser = new SaxesParser()
  const document: Element = { name: '', line: 0, attributes: {}, text: '', children: [] }
  const open = [document]
  const addText = (text: string) => {
    const element = open.at(-1) ?? document
    element.text += text
  }
  parser.on('opentag', ({ name, attributes }) => {
    const element = { name: name.slice(name.indexOf(':') + 1), line: parser.line, attributes, text: '', children: [] }
    open.at(-1)?.children.push(element)
    if (open.push(element) > DEEPEST_NESTING) throw new Unreadable(`is nested deeper than ${DEEPEST_NESTING} levels`)
  })
  parser.on('closetag', () => open.pop())
  parser.on('text', addText)
  parser.on('cdata', addText)
  parser.on('error', () => {
    throw new Unreadable(`is XML that is cut off or broken at line ${parser.line}`)
  })
  let length = 0
  for await (const piece of pieces) {
    parser.write(length === 0 ? piece.trimStart() : piece)
    length += piece.length
    if (length > LONGEST_DOCUMENT_MB * 2 ** 20) throw new Unreadable(`is XML of over ${LONGEST_DOCUMENT_MB} MB`)
  }
  parser.close()
  return document.children[0]
}

/** The elements at the end of a path of names. */
export function select(element: Element, ...path: string[]): Element[] {
  return path.reduce(
    (found, name) => found.flatMap(({ children }) => children.filter((one) => one.name === name)),
    [element],
  )
}

export function listDescendants(element: Element): Element[] {
  return element.children.flatMap((child) => [child, ...listDescendants(child)])
}
