// Finds a Node that can run TypeScript and wrangler. It needs only Node 20.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'

const UNAVAILABLE = 69

/** This Node if it is 24 or later, or else the one that is installed as a dependency. */
export function findNode() {
  return Number.parseInt(process.versions.node, 10) >= 24 ? process.execPath : fetchNode()
}

/** The node package gets its binary from an install script, which npm may have skipped. If so, it is run now. */
export function fetchNode() {
  const folder = findPackage()
  // On Windows the script rewrites the manifest, so it is read afresh.
  const readManifest = () => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))
  const getBinary = () => join(folder, readManifest().bin.node)
  if (existsSync(getBinary())) return getBinary()

  console.error('redshank: fetching Node 24 from your npm registry, since npm skipped that step. This happens once.')
  // Standard output is left to the command that follows.
  spawnSync(process.execPath, ['installArchSpecificPackage.js'], { cwd: folder, stdio: ['ignore', 2, 2] })
  if (existsSync(getBinary())) return getBinary()
  giveUp(`it could not be fetched. Run \`node installArchSpecificPackage.js\` in ${folder} to try again`)
}

function findPackage() {
  try {
    return dirname(createRequire(import.meta.url).resolve('node/package.json'))
  } catch {
    giveUp('the dependency that brings it is not installed. Run `npm ci`')
  }
}

function giveUp(reason) {
  console.error(`redshank: Node 24 is needed, and ${reason}, or use Node 24 or later yourself.`)
  process.exit(UNAVAILABLE)
}
