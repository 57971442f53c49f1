import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { TestProject } from 'vitest/node'
import { buildService } from '../../cli/runtime/build.ts'

/** Bundles the Workers once for all test files. */
export default async function buildOnce(project: TestProject) {
  const folder = await mkdtemp(join(tmpdir(), 'redshank-build-'))
  const buildFile = join(folder, 'build.json')
  await writeFile(buildFile, JSON.stringify(await buildService()))
  project.provide('buildFile', buildFile)
  return () => rm(folder, { recursive: true })
}
