// The site Worker's build command: writes its content where the alias in its wrangler.toml points.
import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { buildSiteContent } from './site.ts'

const folder = join(import.meta.dirname, '../../dist')
await mkdir(folder, { recursive: true })
await writeFile(join(folder, 'site-content.json'), JSON.stringify(await buildSiteContent()))
