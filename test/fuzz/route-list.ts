import { globSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { ROOT } from '../../cli/runtime/workers.ts'
import type { Route } from '../../shared/http/route.ts'

const lists = globSync('workers/*/routes.ts', { cwd: ROOT }).sort()
const modules = await Promise.all(lists.map((path) => import(pathToFileURL(join(ROOT, path)).href)))

/** Every route that the gateway reaches. The operator's come last, because they may erase what the others read. */
export const routes: Route[] = modules
  .flatMap((module) => module.routes)
  .filter((route) => route.tag)
  .sort((a, b) => Number(a.access === 'admin') - Number(b.access === 'admin'))
