import { existsSync, readFileSync } from 'node:fs'

const folder = new URL('../../../shared/data/', import.meta.url)

/** Recordings belong to others and are not in the project. Tests that read them use `skipIf(!hasSharedData)`. */
export const hasSharedData = existsSync(folder)

export function getSharedPath(path: string): URL {
  return new URL(path, folder)
}

export function readShared(path: string): string {
  return readFileSync(getSharedPath(path), 'utf8')
}
