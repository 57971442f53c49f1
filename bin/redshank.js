#!/usr/bin/env node
// Runs the command line, on the Node 24 that is installed as a dependency where this one is older.
import { spawn } from 'node:child_process'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

// Node's own code for a crash is 1, which here means flagged.
const CRASH = 70
function crash(error) {
  console.error('redshank: could not start:', error)
  process.exit(CRASH)
}
process.on('uncaughtException', crash)

if (Number.parseInt(process.versions.node, 10) < 24) {
  const require = createRequire(import.meta.url)
  const node = join(dirname(require.resolve('node/package.json')), require('node/package.json').bin.node)
  const child = spawn(node, [fileURLToPath(import.meta.url), ...process.argv.slice(2)], { stdio: 'inherit' })
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal))
  child.on('exit', (code) => process.exit(code ?? CRASH))
} else {
  // Node strips types itself, but not under node_modules.
  if (import.meta.url.includes('/node_modules/')) (await import('tsx/esm/api')).register()
  // The demo wraps the product from outside, so that the product never imports the simulator.
  const isDemo = process.argv[2] === 'demo' && !process.argv.some((word) => word === '--help' || word === '-h')
  await import(isDemo ? '../test/simulator/demo.ts' : '../cli/main.ts')
}
