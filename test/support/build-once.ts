import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import type { TestProject } from 'vitest/node'
import { buildService } from '../../cli/runtime/build.ts'
import { migrate } from '../../cli/runtime/service.ts'

/** Bundles the Workers and migrates empty databases, once for all test files. */
export default async function buildOnce(project: TestProject) {
  const folder = await mkdtemp(join(tmpdir(), 'redshank-build-'))
  const buildFile = join(folder, 'build.json')
  const stateDir = join(folder, 'state')
  const build = await buildService()
  await writeFile(buildFile, JSON.stringify(build))
  await migrate({ build, stateDir, onLog: console.log })
  project.provide('buildFile', buildFile)
  project.provide('migratedState', stateDir)
  return () => rm(folder, { recursive: true })
}
