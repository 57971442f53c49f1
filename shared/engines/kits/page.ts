export interface PageElement {
  tag: string
  attributes: Map<string, string>
  /** The source of an inline script; otherwise empty. */
  code: string
}

export interface Page {
  /** In document order. */
  elements: PageElement[]
  /** The start of its title, headings and paragraphs. */
  text: string
  /** False when a limit, or markup that the parser refuses, ended the reading early. */
  complete: boolean
}

export const LARGEST_PAGE_MB = 4
export const LARGEST_PAGE: number = LARGEST_PAGE_MB * 2 ** 20

const MOST_ELEMENTS = 10_000
const MOST_ATTRIBUTES = 100_000
const MOST_TEXT_PIECES = 100_000
const LONGEST_TEXT = 20_000

/** Parses HTML. Nothing in it is run or fetched. */
export async function readPage(html: string): Promise<Page> {
  const page: Page = { elements: [], text: '', complete: true }
  const countElement = limitTo(MOST_ELEMENTS)
  const countAttribute = limitTo(MOST_ATTRIBUTES)
  const countText = limitTo(MOST_TEXT_PIECES)
  const rewriter = new HTMLRewriter()
    .on('*', {
      element(element) {
        countElement()
        const attributes = new Map<string, string>()
        for (const [name = '', value = ''] of element.attributes) {
          countAttribute()
          if (!attributes.has(name)) attributes.set(name, decodeReferences(value))
        }
        page.elements.push({ tag: element.tagName, attributes, code: '' })
      },
    })
    .on('script', {
      text({ text }) {
        countText()
        const script = page.elements.at(-1)
        if (script?.tag === 'script') script.code += text
      },
    })
    .on('title, h1, h2, h3, p, label, button, footer', {
      text({ text, lastInTextNode }) {
        countText()
        page.text += `${text}${lastInTextNode ? ' ' : ''}`.slice(0, LONGEST_TEXT - page.text.length)
      },
    })
  try {
    await rewriter.transform(new Response(html)).arrayBuffer()
  } catch {
    page.complete = false
  }
  return page
}

/** A counter that throws past its limit, which is how a handler stops the parser. */
function limitTo(most: number): () => void {
  let count = 0
  return () => {
    if (++count > most) throw new RangeError('The page is past a limit')
  }
}

/** HTMLRewriter leaves character references as written, and kits hide addresses in numeric ones. */
function decodeReferences(value: string): string {
  return value.replace(/&(?:amp|#(\d{1,5})|#x([\da-f]{1,4}));/gi, (_, decimal, hex) =>
    decimal || hex ? String.fromCharCode(decimal ? Number(decimal) : Number.parseInt(hex, 16)) : '&',
  )
}
