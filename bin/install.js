// Installs what is missing, before anything else can run. It needs only Node 20 and npm.
import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { fetchNode } from './find-node.js'

const root = new URL('..', import.meta.url)
const readManifest = (path) => JSON.parse(readFileSync(new URL(path, root), 'utf8'))

function isInstalled([name, version]) {
  const manifest = `node_modules/${name}/package.json`
  return existsSync(new URL(manifest, root)) && readManifest(manifest).version === version
}

function npm(...args) {
  // Standard output is left to the command that follows.
  const options = { cwd: fileURLToPath(root), stdio: ['ignore', 2, 2], shell: process.platform === 'win32' }
  const { status } = spawnSync('npm', args, options)
  if (status !== 0) process.exit(status ?? 1)
}

const { dependencies, devDependencies } = readManifest('package.json')
if (!Object.entries({ ...dependencies, ...devDependencies }).every(isInstalled)) {
  console.error('Installing dependencies. This happens once, and takes about a minute.')
  npm('ci', '--include=dev', '--no-audit', '--no-fund', '--loglevel=error')
}
// Scripts find Node 24 by a link, which npm leaves out when it has skipped the node package's install script.
if (!existsSync(new URL('node_modules/.bin/node', root))) {
  fetchNode()
  npm('rebuild', 'node', '--ignore-scripts', '--loglevel=error')
}
