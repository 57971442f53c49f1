import { join } from 'node:path'
import type { Build } from '../../cli/runtime/build.ts'
import { bundleWorker } from '../../cli/runtime/bundle.ts'
import { ROOT } from '../../cli/runtime/workers.ts'

/** The same build, with one Worker's code taken from another entry. Its bindings and settings stay. */
export async function replaceWorker(build: Build, name: string, entry: string): Promise<Build> {
  const script = await bundleWorker(join(ROOT, entry))
  return { ...build, workers: build.workers.map((worker) => (worker.name === name ? { ...worker, script } : worker)) }
}
