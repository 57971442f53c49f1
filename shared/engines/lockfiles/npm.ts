import { InvalidValue } from '../../identifiers/invalid.ts'
import { isObject } from '../../platform/is-object.ts'
import { type Entry, entriesOf, type Graph, type Json, requireFew, toObject, toText } from './dependency.ts'
import { fromElsewhere, fromSpec, getDeclared, resolveNested, SECTIONS } from './npm-spec.ts'

const MODULES = 'node_modules/'

export function readPackageJson(root: Json): Graph {
  const section = SECTIONS.find((name) => root[name] != null && !isObject(root[name]))
  if (section) throw new InvalidValue(`has ${section} that are not an object`)
  return {
    entries: getDeclared(root).map(([name, spec]) => ({ release: fromSpec(name, spec), ids: [name], needs: [] })),
  }
}

/** package-lock.json of versions 2 and 3: one entry for each folder. Those outside node_modules are the project's own. */
export function readPackageMap(packages: Json): Graph {
  const folders = entriesOf(packages).map(([path, entry]) => ({ path, entry: toObject(entry) }))
  const specs = new Set(folders.flatMap(({ entry }) => getDeclared(entry).map(([, spec]) => spec)))
  const graph = { entries: [] as Entry[], roots: [] as string[] }
  for (const { path, entry } of folders) {
    const names = getDeclared(entry).map(([name]) => name)
    const needs = resolveNested(names, listModuleFolders(path), packages)
    if (!path.includes(MODULES)) {
      for (const id of needs) graph.roots.push(id)
      continue
    }
    // An alias is installed under its own name, and gives the real one.
    const name = toText(entry.name) || path.slice(path.lastIndexOf(MODULES) + MODULES.length)
    const [resolved, version] = [toText(entry.resolved), toText(entry.version)]
    // A registry's tarball has a URL too, but nobody asked for it by that URL.
    const isFromRegistry = /^https?:\/\/(?!codeload\.)/.test(resolved) && !specs.has(resolved)
    const release = entry.link
      ? fromElsewhere(name, 'workspace')
      : fromSpec(name, isFromRegistry ? '' : resolved || version, version)
    graph.entries.push({ release, ids: [path], needs })
  }
  return graph
}

/** From the top down to the one inside `path`. */
function listModuleFolders(path: string): string[] {
  const above = [...path.slice(0, 1000).matchAll(/node_modules\//g)].map(({ index }) => path.slice(0, index) + MODULES)
  return [MODULES, ...above, `${path}/${MODULES}`]
}

/** package-lock.json of version 1, which nests as the folders do and does not say what is direct. */
export function readTree(root: Json): Graph {
  const toNodes = (holder: Json, above: string[], folder: string) =>
    entriesOf(holder.dependencies).map(([name, entry]) => ({ name, entry: toObject(entry), above, id: folder + name }))
  const nodes = toNodes(root, [], '')
  const installed: Json = {}
  for (const [index, { entry, above, id }] of nodes.entries()) {
    requireFew(nodes.length)
    installed[id] = true
    for (const nested of toNodes(entry, [...above, `${index}/`], `${index}/`)) nodes.push(nested)
  }
  const entries = nodes.map(({ name, entry, above, id }, index) => ({
    release: fromSpec(name, toText(entry.version)),
    ids: [id],
    needs: resolveNested(Object.keys(toObject(entry.requires)), [...above, `${index}/`], installed),
  }))
  const needed = new Set(entries.flatMap(({ needs }) => needs))
  return { entries, roots: Object.keys(toObject(root.dependencies)).filter((name) => !needed.has(name)) }
}
