import { isAbsolute, relative, sep } from 'node:path'
import ignore from 'ignore'

/** Matches patterns in the syntax of `.gitignore` against a path as seen from each of the folders that hold it. */
export function createExcluder(patterns: string[], folders: string[]): (path: string) => boolean {
  const rules = ignore({ ignorecase: false }).add(patterns.map((pattern) => pattern.replace(/^\.\//, '/')))
  return (path) =>
    folders.some((folder) => {
      const inner = relative(folder, path)
      const isInside = inner !== '' && inner.split(sep)[0] !== '..' && !isAbsolute(inner)
      return isInside && rules.ignores(path.endsWith('/') ? `${inner}/` : inner)
    })
}
