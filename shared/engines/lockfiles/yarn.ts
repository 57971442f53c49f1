import { InvalidValue } from '../../identifiers/invalid.ts'
import {
  type Entry,
  entriesOf,
  type Graph,
  type Json,
  type Release,
  requireFew,
  toObject,
  toText,
} from './dependency.ts'
import { fromElsewhere, fromRegistry, fromSpec, getDeclared, getOrigin, splitSpec } from './npm-spec.ts'

const unquote = (text: string): string => text.trim().replace(/^"|"$/g, '')

/** Yarn 1, which is not YAML: a header of the ranges that one package satisfies, and indented fields. */
export function readYarnClassic(lines: string[]): Graph {
  const blocks: { ids: string[]; fields: Map<string, string>; needs: string[] }[] = []
  for (const [index, line] of lines.entries()) {
    if (/^\s*(?:#|$)/.test(line)) continue
    const [, indent, name = '', value = ''] = /^( +)(\S+) ?(.*)$/.exec(line) ?? []
    const block = blocks.at(-1)
    if (!indent && line.endsWith(':'))
      requireFew(blocks.push({ ids: line.slice(0, -1).split(', ').map(unquote), fields: new Map(), needs: [] }))
    else if (!indent || !block) throw new InvalidValue(`is a yarn.lock whose line ${index + 1} cannot be read`)
    else if (indent.length > 2) block.needs.push(`${unquote(name)}@${unquote(value)}`)
    else block.fields.set(unquote(name), unquote(value))
  }
  return {
    entries: blocks.map(({ ids, fields, needs }) => {
      const [name, spec] = splitSpec(ids[0] ?? '')
      const isGit = getOrigin(fields.get('resolved') ?? '') === 'git'
      return { release: isGit ? fromElsewhere(name, 'git') : fromSpec(name, spec, fields.get('version')), ids, needs }
    }),
  }
}

/** Yarn 2 and later. A key may be an alias, and its `resolution` is the real package. */
export function readYarnBerry(root: Json): Graph {
  const graph = { entries: [] as Entry[], roots: [] as string[] }
  for (const [key, value] of entriesOf(root)) {
    if (key === '__metadata') continue
    const entry = toObject(value)
    const [name, source] = splitSpec(toText(entry.resolution) || key)
    const needs = getDeclared(entry).flatMap(([needed, range]) => [`${needed}@${range}`, `${needed}@npm:${range}`])
    if (source.startsWith('workspace:')) for (const id of needs) graph.roots.push(id)
    if (source !== 'workspace:.')
      graph.entries.push({ release: toRelease(name, source, toText(entry.version)), ids: key.split(', '), needs })
  }
  return graph
}

function toRelease(name: string, source: string, version: string): Release {
  // A patched package is still the registry's release underneath.
  if (/^npm:|^patch:[^#]*@(?:npm%3A|\d)/.test(source)) return fromRegistry(name, version)
  const origin = getOrigin(source)
  return fromElsewhere(name, origin === 'registry' ? 'local_path' : origin)
}
