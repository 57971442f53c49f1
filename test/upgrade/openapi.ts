type Json = any
/** A request is what a client sends, and a reply is what it reads. */
type Direction = 'request' | 'reply'

/** What a program written against one OpenAPI document would miss in a later one. Additions are no break. */
export function findBreaks(released: Json, today: Json): string[] {
  const [before, after] = [inline(released), inline(today)]
  const compareAll = (section: string, sent: Direction) =>
    compareEach(before[section], after[section], '', (was, now, path) =>
      compareEach(was, now, path, (old, fresh, at) => compareOperations(old, fresh, at, sent)),
    )
  // A webhook's request is read by the customer.
  return [...compareAll('paths', 'request'), ...compareAll('webhooks', 'reply')]
}

/** Replaces each reference with what it names. */
function inline(document: Json, value: Json = document): Json {
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) return value.map((item) => inline(document, item))
  const { $ref, ...own } = value
  const named = $ref
    ?.split('/')
    .slice(1)
    .reduce((parent: Json, name: string) => parent[name], document)
  const entries = Object.entries(own).map(([name, part]) => [name, inline(document, part)])
  return { ...(named && inline(document, named)), ...Object.fromEntries(entries) }
}

function compareEach(was: Json, now: Json, at: string, compare: (was: Json, now: Json, at: string) => string[]) {
  return Object.keys(was ?? {}).flatMap((name) => {
    const path = `${at} ${name}`.trim()
    return now?.[name] === undefined ? [`${path} is gone`] : compare(was[name], now[name], path)
  })
}

function compareOperations(was: Json, now: Json, at: string, sent: Direction): string[] {
  const compareBodies = (old: Json, fresh: Json, where: string, direction: Direction) =>
    compareEach(old?.content, fresh?.content, where, (a, b, path) =>
      compareSchemas(a.schema, b.schema, path, direction),
    )
  const needsBody = sent === 'request' && now.requestBody?.required && !was.requestBody?.required
  return [
    ...compareSchemas(toSchema(was.parameters), toSchema(now.parameters), `${at} parameters`, sent),
    ...(needsBody ? [`${at} body has become required`] : []),
    ...compareBodies(was.requestBody, now.requestBody, `${at} body`, sent),
    ...compareEach(was.responses, now.responses, at, (old, fresh, path) => [
      ...compareEach(old.headers, fresh.headers, path, () => []),
      ...compareBodies(old, fresh, path, 'reply'),
    ]),
  ]
}

function toSchema(parameters: Json[] = []): Json {
  const toName = (parameter: Json) => `${parameter.in}:${parameter.name.toLowerCase()}`
  const properties = Object.fromEntries(parameters.map((one) => [toName(one), one.schema ?? {}]))
  return { type: 'object', properties, required: parameters.filter((one) => one.required).map(toName) }
}

/** Each released alternative must have a counterpart. Where none fits, the nearest one's faults are reported. */
function compareSchemas(was: Json, now: Json, at: string, direction: Direction): string[] {
  const [old, fresh] = [listAlternatives(was), listAlternatives(now)]
  const isOfType = (a: Json, b: Json) => !b.type || a.type === b.type || (a.type === 'integer' && b.type === 'number')
  const fits = (a: Json, b: Json) =>
    direction === 'request' ? isOfType(a, b) && (!('const' in b) || a.const === b.const) : isOfType(b, a)
  // A reply may stop being null, or stop holding one of several values.
  const mayGo = (a: Json) =>
    direction === 'reply' && !a.properties && !a.items && old.some((one) => fresh.some((b) => fits(one, b)))
  return old.flatMap((a) => {
    const faults = fresh.filter((b) => fits(a, b)).map((b) => compareParts(a, b, at, direction))
    const nearest = faults.sort((x, y) => x.length - y.length)[0]
    return nearest ?? (mayGo(a) ? [] : [`${at} can no longer be ${JSON.stringify(a.const) ?? a.type ?? 'anything'}`])
  })
}

function compareParts(was: Json, now: Json, at: string, direction: Direction): string[] {
  const compare = (a: Json, b: Json, path: string) => compareSchemas(a, b, path, direction)
  const [old, fresh] = [new Set<string>(was.required), new Set<string>(now.required)]
  const presence =
    direction === 'request'
      ? [...fresh.difference(old)].map((name) => `${at} ${name} has become required`)
      : [...old.difference(fresh)]
          .filter((name) => now.properties?.[name])
          .map((name) => `${at} ${name} may now be missing`)
  const inner = ['items', 'additionalProperties'].filter((part) => typeof was[part] === 'object')
  return [
    ...compareEach(was.properties, now.properties, at, compare),
    ...presence,
    ...inner.flatMap((part) => compare(was[part], now[part], `${at}[]`)),
  ]
}

/** Spells a schema out as alternatives, each of one type and with at most one value. */
function listAlternatives({ anyOf, oneOf, allOf, enum: values, ...own }: Json = {}): Json[] {
  const choices: Json[][] = [
    Array.isArray(own.type) ? own.type.map((type: string) => ({ type })) : [{}],
    values?.map((value: unknown) => ({ const: value })) ?? [{}],
    (anyOf ?? oneOf)?.flatMap((one: Json) => listAlternatives(one)) ?? [{}],
    ...(allOf ?? []).map((one: Json) => listAlternatives(one)),
  ]
  return choices.reduce((all, options) => all.flatMap((a) => options.map((b) => merge(a, b))), [own])
}

function merge(a: Json, b: Json): Json {
  const properties = (a.properties || b.properties) && { ...a.properties, ...b.properties }
  return { ...a, ...b, properties, required: [...(a.required ?? []), ...(b.required ?? [])] }
}
