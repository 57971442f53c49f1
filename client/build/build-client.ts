// Builds `redshank/client` into dist/client: one JavaScript file, and declarations that import nothing.
import { execFileSync } from 'node:child_process'
import { readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { build } from 'esbuild'
import { declareDerivedTypes } from './derived-types.ts'

const source = join(import.meta.dirname, '..')
const output = join(source, '../dist/client')
await rm(output, { recursive: true, force: true })

await build({ entryPoints: [join(source, 'index.ts')], outdir: output, bundle: true, format: 'esm', target: 'es2022' })

const files = (await readdir(source)).filter((name) => name.endsWith('.ts') && !name.endsWith('.test.ts'))
const tsc = join(dirname(createRequire(import.meta.url).resolve('typescript/package.json')), 'bin/tsc')
const flags = ['--ignoreConfig', '--declaration', '--emitDeclarationOnly', '--noCheck', '--noResolve']
execFileSync(process.execPath, [tsc, ...flags, '--outDir', output, ...files], { cwd: source, stdio: 'inherit' })

for (const file of files.map((name) => join(output, name.replace(/\.ts$/, '.d.ts')))) {
  await writeFile(file, (await readFile(file, 'utf8')).replace(/\.ts(?=['"])/g, '.js'))
}
// The source derives these from the catalogue, which would bring zod and the Workers' types with it.
await writeFile(join(output, 'derived.d.ts'), declareDerivedTypes())
