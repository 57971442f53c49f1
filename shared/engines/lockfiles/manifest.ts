import { FAILSAFE_SCHEMA, loadAll } from 'js-yaml'
import { InvalidValue } from '../../identifiers/invalid.ts'
import { isObject } from '../../platform/is-object.ts'
import { findExcess } from '../../platform/json-structure.ts'
import { readBunLock } from './bun.ts'
import { type Dependency, entriesOf, type Graph, type Json, listDependencies, toObject } from './dependency.ts'
import { isRequirementsName, nameOtherFormat } from './formats.ts'
import { readPackageJson, readPackageMap, readTree } from './npm.ts'
import { SECTIONS } from './npm-spec.ts'
import { readPnpmLock } from './pnpm.ts'
import { readPoetryLock, readUvLock } from './python-lock.ts'
import { readRequirements } from './requirements.ts'
import { readYarnBerry, readYarnClassic } from './yarn.ts'

const FORMATS = 'a package.json, a lockfile of npm, Yarn, pnpm or Bun, a requirements.txt, a poetry.lock or a uv.lock'
/** How much of a text is searched for the marks of a format. */
const START = 8192
/** Lines, or the signs that open a node in YAML. A lockfile of 5,000 packages has about a third of this. */
const MOST_PARTS = 300_000

/**
 * The dependencies in a manifest or a lockfile. One may be listed several times. The content tells the format, and
 * `filename` is needed only for a requirements.txt of bare names.
 */
export function readManifest(manifest: string | Json, filename = ''): Dependency[] {
  const named = nameOtherFormat(filename, '')
  if (named) throw refuse(named)
  const graphs = typeof manifest === 'string' ? readText(manifest.trimStart(), filename) : readObject(manifest)
  if (graphs) return graphs.flatMap(listDependencies)

  const start = (typeof manifest === 'string' ? manifest.trimStart() : JSON.stringify(manifest)).slice(0, START)
  const isList = /^(?:[\w.-]+\s*\n)*[\w.-]+\s*$/.test(start.slice(0, 200))
  if (isList)
    throw new InvalidValue('is a list of names: give filename "requirements.txt", or send npm names as packages')
  throw refuse(nameOtherFormat('', start))
}

function refuse(format: string | null): InvalidValue {
  return new InvalidValue(`${format ? `is ${format}, which is not read. It ` : ''}must be ${FORMATS}`)
}

/** Null for a format that is not read. */
function readText(text: string, filename: string): Graph[] | null {
  const start = text.slice(0, START)
  if (text.startsWith('{')) return readObject(parseJson(text))
  if (nameOtherFormat('', start)) return null
  if (/^lockfileVersion:/m.test(start)) return parseYaml(text, 'pnpm-lock.yaml').map(readPnpmLock)
  if (/^"?__metadata"?:/m.test(start)) return parseYaml(text, 'yarn.lock').map(readYarnBerry)
  if (/^# yarn lockfile v1|^ {2}"?version"? "/m.test(start)) return [readYarnClassic(splitLines(text))]
  if (/^\[\[package\]\]/m.test(text)) {
    if (/^source = \{/m.test(text)) return [readUvLock(text)]
    return /^python-versions = /m.test(text) ? [readPoetryLock(text)] : null
  }
  const hasVersions = /^[\w.-]+(?:\[[\w, .-]*\])? ?(?:[=~!<>]=|[<>] ?\d|@ [\w+]+:)|^-[er] /m.test(start)
  return hasVersions || isRequirementsName(filename) ? [readRequirements(splitLines(text))] : null
}

function readObject(root: Json): Graph[] | null {
  const isLockfile = 'lockfileVersion' in root
  if (isLockfile && isObject(root.workspaces)) return [readBunLock(root)]
  if (isObject(root.packages) && (isLockfile || '' in root.packages)) return [readPackageMap(root.packages)]

  const entries = entriesOf(root.dependencies).map(([, entry]) => entry)
  if (entries.some(isObject)) {
    // A shrinkwrap from before npm 5 has no lockfileVersion.
    const isTree = isLockfile || entries.every((entry) => isObject(entry) && 'version' in entry && !('depth' in entry))
    return isTree ? [readTree(root)] : null
  }
  if ('bomFormat' in root || 'com.unity.modules.ui' in toObject(root.dependencies)) return null
  return isLockfile || SECTIONS.some((section) => section in root) ? [readPackageJson(root)] : null
}

function parseJson(text: string): Json {
  const excess = findExcess(new TextEncoder().encode(text))
  if (excess) throw new InvalidValue(excess)
  try {
    return JSON.parse(text)
  } catch {
    // Bun writes trailing commas, which YAML allows.
    if (/"workspaces": \{\s*"": \{/.test(text.slice(0, START))) return parseYaml(text, 'bun.lock')[0] ?? {}
    throw new InvalidValue('starts as JSON, but is not valid JSON')
  }
}

/** pnpm may write two documents. */
function parseYaml(text: string, format: string): Json[] {
  if (text.split(/[\n,[{]|[-?] /, MOST_PARTS).length === MOST_PARTS) throw new InvalidValue(`is too large a ${format}`)
  try {
    return loadAll(text, { schema: FAILSAFE_SCHEMA, maxAliases: 0 }).map(toObject)
  } catch (error) {
    const line = (error as { mark?: { line: number } }).mark?.line
    throw new InvalidValue(`is a ${format} that cannot be read${line === undefined ? '' : ` at line ${line + 1}`}`)
  }
}

function splitLines(text: string): string[] {
  const lines = text.split(/\r\n?|\n/, MOST_PARTS)
  if (lines.length === MOST_PARTS) throw new InvalidValue(`has ${MOST_PARTS} lines or more`)
  return lines.map((line) => line.trimEnd())
}
