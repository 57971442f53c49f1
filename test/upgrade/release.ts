import { execFileSync, spawnSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { ROOT } from '../../cli/runtime/workers.ts'

/** The commit whose state and interface today's code must still serve. */
export const RELEASE = 'af90492'

export const hasRelease = spawnSync('git', ['cat-file', '-e', `${RELEASE}^{commit}`], { cwd: ROOT }).status === 0
export const NO_RELEASE = `This clone lacks the released commit ${RELEASE}. Fetch it with \`git fetch --unshallow\`.`

/** Loads one of the release's modules, by its path there. */
export type Load = (path: string) => any

/** `@scope/name` is kept for the release as `released-scope-name`. */
const toAlias = (name: string) => `released-${name.replace('@', '').replace('/', '-')}`

/** Unpacks the release into a folder and builds it, on our packages. */
export async function buildRelease(folder: string): Promise<{ load: Load; build: any }> {
  const archive = join(folder, 'release.tar')
  execFileSync('git', ['archive', '--output', archive, RELEASE], { cwd: ROOT })
  execFileSync('tar', ['-xf', archive], { cwd: folder })

  const dependencies: Record<string, string> = JSON.parse(
    readFileSync(join(folder, 'package.json'), 'utf8'),
  ).dependencies
  const dropped = Object.keys(dependencies).filter((name) => !linkPackage(name, folder))
  // Node itself loads the modules, as it did then, and not the test runner.
  const require = createRequire(join(folder, 'package.json'))
  const load: Load = (path) => require(`./${path}`)
  try {
    return { load, build: await load('cli/runtime/build.ts').buildService() }
  } catch (cause) {
    const name = dropped.find((one) => String(cause).includes(one)) ?? 'NAME'
    const command = `npm install --save-dev ${toAlias(name)}@npm:${name}@${dependencies[name] ?? 'VERSION'}`
    throw new Error(`${RELEASE} does not build on today's packages. Keep the one that it needs: ${command}`, { cause })
  }
}

/** False if we no longer have it. */
function linkPackage(name: string, folder: string): boolean {
  const ours = [toAlias(name), name].map((one) => join(ROOT, 'node_modules', one)).find(existsSync)
  if (!ours) return false
  const link = join(folder, 'node_modules', name)
  mkdirSync(dirname(link), { recursive: true })
  symlinkSync(realpathSync(ours), link, 'junction')
  return true
}
