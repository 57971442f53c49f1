import { isBuiltin } from 'node:module'
import { basename } from 'node:path'
import { build, type Plugin } from 'esbuild'
import type { SiteContent } from '../../workers/site/content.ts'
import { ROOT } from './workers.ts'

/** workerd has Node's built-ins as modules but no `require`, which CommonJS libraries use to reach them. */
const builtins: Plugin = {
  name: 'builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^(node:)?[a-z_/]+$/ }, ({ path, kind }) => {
      if (!isBuiltin(path)) return undefined
      const name = path.startsWith('node:') ? path : `node:${path}`
      return kind === 'require-call' ? { path: name, namespace: 'builtin' } : { path: name, external: true }
    })
    bundler.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => ({
      contents: `import builtin from '${path}'; module.exports = builtin`,
    }))
  },
}

/** Stands in for the build command and the alias in the site's wrangler.toml, and writes no file. */
function supplySite(content: Promise<SiteContent>): Plugin {
  return {
    name: 'site-content',
    setup(bundler) {
      bundler.onResolve({ filter: /^site-content$/ }, ({ path }) => ({ path, namespace: 'site' }))
      bundler.onLoad({ filter: /./, namespace: 'site' }, async () => ({
        contents: JSON.stringify(await content),
        loader: 'json',
      }))
    },
  }
}

/** Each Worker as one ES module, resolved as wrangler resolves it. What they share is read and parsed once. */
export async function bundleWorkers(entries: string[], site?: Promise<SiteContent>): Promise<string[]> {
  const { outputFiles } = await build({
    entryPoints: entries.map((entry, index) => ({ in: entry, out: String(index) })),
    outdir: 'bundles',
    absWorkingDir: ROOT,
    bundle: true,
    write: false,
    format: 'esm',
    target: 'es2024',
    conditions: ['workerd', 'worker', 'browser'],
    external: ['cloudflare:*'],
    plugins: site ? [builtins, supplySite(site)] : [builtins],
    logLevel: 'silent',
  })
  return entries.map((_, index) => outputFiles.find(({ path }) => basename(path) === `${index}.js`)?.text ?? '')
}

export async function bundleWorker(entry: string): Promise<string> {
  const [script = ''] = await bundleWorkers([entry])
  return script
}
