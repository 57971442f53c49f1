// npm runs this before it packs, for an install from git, and after every install in a clone.
import { spawnSync } from 'node:child_process'
import { fileURLToPath } from 'node:url'
import { findNode } from './find-node.js'

// A clone runs from source, so `npm ci` need not build. An install from git has built already, under `npm install`.
// A global install, such as pre-commit makes, has no use for the client, and npm gives it no packages to build with.
if (process.env.npm_command !== 'ci' && process.env.npm_config_global !== 'true') {
  const script = fileURLToPath(new URL('../client/build/build-client.ts', import.meta.url))
  // Standard output is left to `npm pack --json`.
  process.exitCode = spawnSync(findNode(), [script], { stdio: ['ignore', 2, 2] }).status ?? 1
}
