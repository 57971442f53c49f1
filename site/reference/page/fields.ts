import { html } from 'hono/html'
import { type Document, resolve, type Schema } from '../document.ts'
import { type Markup, renderText } from './shell.ts'

const DEEPEST = 4
const LONGEST_PATTERN = 40

/** An object's members as a list, with those of inner objects folded. */
export function renderFields(document: Document, schema: Schema, isRequest: boolean, depth = 0): Markup | null {
  const { properties = {}, required = [] } = resolve<Schema>(document, schema)
  const fields = Object.entries(properties).map(([name, member]) => {
    const choices = listChoices(document, member)
    const leaves = choices.flatMap((choice) => (choice.items ? listChoices(document, choice.items) : choice))
    const all = [...new Set([member, ...choices, ...leaves])]
    const notes = new Set(all.flatMap((one) => [one.description ?? '', ...listLimits(one)]).filter(Boolean))
    const record = depth < DEEPEST && leaves.find((leaf) => leaf.properties)
    const inner = record && renderFields(document, record, isRequest, depth + 1)
    const isRequired = required.includes(name)
    const mark = isRequest ? isRequired && html` <b>required</b>` : !isRequired && html` <i>optional</i>`
    return html`<li><code>${name}</code> <span>${nameType(document, member)}</span>${mark}${
      notes.size > 0 && html`<p>${renderText([...notes].map(toSentence).join(' '))}</p>`
    }${inner && html`<details><summary>Fields of ${name}</summary>${inner}</details>`}</li>`
  })
  return fields.length > 0 ? html`<ul class="fields">${fields}</ul>` : null
}

const toSentence = (text: string) => (text.endsWith('.') ? text : `${text}.`)

function listChoices(document: Document, schema: Schema): Schema[] {
  const resolved = resolve<Schema>(document, schema)
  return (resolved.anyOf ?? resolved.oneOf)?.flatMap((choice) => listChoices(document, choice)) ?? [resolved]
}

function nameType(document: Document, schema: Schema, isItem = false): string {
  const names = listChoices(document, schema).flatMap(({ type = 'any', items }) =>
    items && !isItem ? `list of ${nameType(document, items, true)}` : type,
  )
  return [...new Set(names)].join(' or ')
}

function listLimits(schema: Schema): string[] {
  const { enum: values, minimum, maximum, maxItems, pattern } = schema
  const code = (value: unknown) => `\`${typeof value === 'string' ? value : JSON.stringify(value)}\``
  return [
    values && `One of ${values.map(code).join(', ')}`,
    schema.const !== undefined && `The value ${code(schema.const)}`,
    minimum !== undefined && maximum !== undefined && `From ${minimum} to ${maximum}`,
    maxItems !== undefined && `Up to ${maxItems} items`,
    pattern && pattern.length <= LONGEST_PATTERN && `Matches ${code(pattern)}`,
    schema.default !== undefined && `By default ${code(schema.default)}`,
  ].filter((limit) => typeof limit === 'string')
}
