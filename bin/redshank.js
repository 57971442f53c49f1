#!/usr/bin/env node
// Runs the command line, on the Node 24 that is installed as a dependency where this one is older.
import { spawn } from 'node:child_process'
import module from 'node:module'
import { fileURLToPath } from 'node:url'
import { findNode } from './find-node.js'

// Node's own code for a crash is 1, which here means flagged.
const CRASH = 70
function crash(error) {
  console.error('redshank: could not start:', error)
  process.exit(CRASH)
}
process.on('uncaughtException', crash)

const node = findNode()
if (node !== process.execPath) {
  const child = spawn(node, [fileURLToPath(import.meta.url), ...process.argv.slice(2)], { stdio: 'inherit' })
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => child.kill(signal))
  child.on('exit', (code) => process.exit(code ?? CRASH))
} else {
  // Stripping types anew would take a hook longer than its scan.
  module.enableCompileCache()
  // Node strips types itself, but not under node_modules.
  if (import.meta.url.includes('/node_modules/')) (await import('tsx/esm/api')).register()
  // The demo wraps the product from outside, so that the product never imports the simulator.
  const [{ main }, { demo }] = await Promise.all([import('../cli/main.ts'), import('../simulator/demo-usage.ts')])
  await main(demo, process.argv.slice(2))
}
