import { InvalidValue } from '../../identifiers/invalid.ts'
import { isObject } from '../../platform/is-object.ts'
import { findExcess } from '../../platform/json-structure.ts'

/** Where a dependency comes from. Only `registry` has maintainers to look up. */
export type Origin = 'registry' | 'workspace' | 'local_path' | 'git' | 'url' | 'invalid_name'

export interface Dependency {
  name: string
  origin: Origin
  direct: boolean
}

type Json = Record<string, unknown>

const PACKAGE_NAME = /^(?=.{1,214}$)(?:@[\w~-][\w.~-]*\/)?[\w~-][\w.~!*'()-]*$/
const SECTIONS = ['dependencies', 'optionalDependencies', 'devDependencies', 'peerDependencies']
const MODULES = 'node_modules/'
/** Far more than can be screened, even with every nested copy counted. */
const MOST_ENTRIES = 100_000

/** A package's name, without the version that may follow it. */
export function parsePackageName(text: string): string {
  const name = stripVersion(text.trim())
  if (!PACKAGE_NAME.test(name)) throw new InvalidValue('is not an npm package name')
  return name
}

/** The dependencies in a package.json or a package-lock.json of version 1 to 3. One may be listed several times. */
export function readManifest(manifest: string | Json): Dependency[] {
  const root = typeof manifest === 'string' ? parseText(manifest) : manifest
  if (isObject(root.packages)) return readPackageMap(root.packages)
  const section = SECTIONS.find((name) => root[name] != null && !isObject(root[name]))
  if (section) throw new InvalidValue(`has ${section} that are not an object`)
  if (entriesOf(root.dependencies).some(([, entry]) => isObject(entry))) return readTree(root)
  return getDeclared(root).map(([name, spec]) => fromSpec(name, spec, true))
}

/** Each dependency once, direct ones first. */
export function orderDependencies(all: Dependency[]): Dependency[] {
  const directFirst = all.toSorted((a, b) => Number(b.direct) - Number(a.direct))
  return [...new Map(directFirst.map((one) => [`${one.origin} ${one.name}`, one])).values()]
}

function parseText(text: string): Json {
  const excess = findExcess(new TextEncoder().encode(text))
  if (excess) throw new InvalidValue(excess)
  try {
    const parsed: unknown = JSON.parse(text.trim())
    if (isObject(parsed)) return parsed
  } catch {}
  throw new InvalidValue('must be the JSON of a package.json or package-lock.json')
}

/** Lockfile versions 2 and 3: one entry for each folder. Those outside node_modules are the project's own. */
function readPackageMap(packages: Json): Dependency[] {
  const entries = entriesOf(packages).map(([path, entry]) => ({ path, entry: isObject(entry) ? entry : {} }))
  const own = entries.filter(({ path }) => !path.includes(MODULES))
  const directPaths = new Set(
    own.flatMap(({ path, entry }) =>
      getDeclared(entry).flatMap(([name]) => [MODULES + name, `${path}/${MODULES}${name}`]),
    ),
  )
  const specs = new Set(entries.flatMap(({ entry }) => getDeclared(entry).map(([, spec]) => spec)))
  return entries
    .filter(({ path }) => path.includes(MODULES))
    .map(({ path, entry }) => {
      // An alias is installed under its own name, and gives the real one.
      const name = toText(entry.name) || path.slice(path.lastIndexOf(MODULES) + MODULES.length)
      const direct = directPaths.has(path)
      if (entry.link) return { name, origin: 'workspace', direct }
      const resolved = toText(entry.resolved)
      // A registry's tarball has a URL too, but nobody asked for it by that URL.
      const isFromRegistry = /^https?:\/\/(?!codeload\.)/.test(resolved) && !specs.has(resolved)
      return fromSpec(name, isFromRegistry ? '' : resolved || toText(entry.version), direct)
    })
}

/** Lockfile version 1 does not say what is direct. What nothing else requires must be. */
function readTree(root: Json): Dependency[] {
  const nodes = entriesOf(root.dependencies)
  const topLevel = nodes.length
  const required = new Set<string>()
  for (const [, entry] of nodes) {
    if (!isObject(entry)) continue
    for (const [name] of entriesOf(entry.requires)) required.add(name)
    for (const nested of entriesOf(entry.dependencies)) nodes.push(nested)
  }
  return nodes.map(([name, entry], index) =>
    fromSpec(name, toText(isObject(entry) ? entry.version : entry), index < topLevel && !required.has(name)),
  )
}

function fromSpec(declared: string, spec: string, direct: boolean): Dependency {
  const isAlias = spec.startsWith('npm:')
  const name = isAlias ? stripVersion(spec.slice(4)) : declared
  const origin = isAlias ? 'registry' : getOrigin(spec)
  return { name, origin: origin === 'registry' && !PACKAGE_NAME.test(name) ? 'invalid_name' : origin, direct }
}

function getOrigin(spec: string): Origin {
  if (spec.startsWith('workspace:')) return 'workspace'
  if (/^(?:file:|link:|portal:|\.|\/|~\/)/.test(spec)) return 'local_path'
  if (/^(?:git[+:@]|github:|gitlab:|bitbucket:|gist:|[\w.-]+\/)|\.git(?:#|$)/.test(spec)) return 'git'
  return /^https?:/.test(spec) ? 'url' : 'registry'
}

function getDeclared(entry: Json): [name: string, spec: string][] {
  return SECTIONS.flatMap((section) => entriesOf(entry[section])).map(([name, spec]) => [name, toText(spec)])
}

function stripVersion(spec: string): string {
  const at = spec.indexOf('@', 1)
  return at === -1 ? spec : spec.slice(0, at)
}

function entriesOf(value: unknown): [string, unknown][] {
  if (!isObject(value)) return []
  const names = Object.keys(value)
  if (names.length > MOST_ENTRIES) throw new InvalidValue(`lists more than ${MOST_ENTRIES} packages in one place`)
  return names.map((name) => [name, value[name]])
}

const toText = (value: unknown): string => (typeof value === 'string' ? value : '')
