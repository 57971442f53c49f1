// Installs the package outside the checkout and uses it as a customer would, on the machine's own Node.
import { cp, mkdtemp, readdir, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { ROOT } from '../../cli/runtime/workers.ts'
import { randomHex } from '../../shared/platform/vault.ts'
import { cast } from '../../simulator/cast.ts'
import { startSimulator } from '../../simulator/simulator.ts'
import { useCheckout } from '../support/checkout.ts'
import { run, startServing } from '../support/shell.ts'

/** `--no` keeps npx from fetching a package of that name, should ours be missing. */
const REDSHANK = ['--no', '--', 'redshank']

const checkout = useCheckout()

async function pack() {
  const [{ filename, files }] = JSON.parse(await run(checkout.folder, 'npm', ['pack', '--json']))
  const paths = files.map(({ path }) => path)
  expect(paths.filter((path) => /\.test\.ts$|(^|\/)\.|^bench\/|^test\/(?!simulator)/.test(path))).toEqual([])
  return join(checkout.folder, filename)
}

async function commit() {
  const git = (...args: string[]) => run(checkout.folder, 'git', args)
  const author = ['-c', 'user.name=Redshank', '-c', 'user.email=ci@redshank.example', '-c', 'commit.gpgsign=false']
  await git('init')
  await git('add', '.')
  await git(...author, 'commit', '-m', 'Snapshot')
  return `git+${pathToFileURL(checkout.folder)}`
}

describe.for([
  // Without install scripts, as npm can be set to install: the command has to fetch its own Node.
  { from: 'npm pack', getSpec: pack, flags: ['--ignore-scripts'] },
  { from: 'a git URL', getSpec: commit, flags: [] },
])('installed from $from', ({ getSpec, flags }) => {
  let project: string

  beforeAll(async () => {
    project = await mkdtemp(join(tmpdir(), 'redshank-customer-'))
    await writeFile(join(project, 'package.json'), JSON.stringify({ private: true, type: 'module' }))
    console.log(`Installing on Node ${await run(project, 'node', ['--version'])}`)
    await run(project, 'npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', ...flags, await getSpec()])
  })
  afterAll(() => rm(project, { recursive: true, force: true }))

  async function checkWithClient({ url, apiKey }, check: string, input: object) {
    const script = `import { createClient, getOutcome } from 'redshank/client'
      const [baseUrl, apiKey, check, input] = process.argv.slice(1)
      process.stdout.write(getOutcome(await createClient({ baseUrl, apiKey }).check(check, JSON.parse(input))))`
    return run(project, 'node', ['--input-type=module', '-e', script, url, apiKey, check, JSON.stringify(input)])
  }

  test('npx redshank start serves a check, the console and the reference', async () => {
    const simulator = await startSimulator()
    onTestFinished(simulator.stop)
    const { EGRESS_URL } = simulator.settings
    using service = await startServing(project, ['npx', ...REDSHANK, 'start', '--port', '0', '--no-sync'], {
      EGRESS_URL,
    })
    const content = `DATABASE_URL=postgres://app:${randomHex(16)}@db.internal/app`
    expect(await checkWithClient(service, 'secret-scan-text', { content })).toBe('flagged')
    const read = async (path: string) => {
      const response = await fetch(service.url + path)
      expect(response.status, path).toBe(200)
      return response.text()
    }
    expect(await read('/openapi.json')).toContain('/v1/metered/breach')
    for (const page of ['/', '/docs']) {
      const assets = (await read(page)).match(/(?<=(src|href)=")\/assets\/[^"]+/g) ?? []
      expect(assets.join()).toMatch(/\.js/)
      await Promise.all(assets.map(read))
    }
    await service.interrupt()
    expect(await readdir(join(project, '.redshank'))).not.toContain('running')
  })

  test('npx redshank demo tells flagged from clean', async () => {
    using service = await startServing(project, ['npx', ...REDSHANK, 'demo', '--port', '0'])
    expect(await checkWithClient(service, 'breach', { email: cast.exposedEmail })).toBe('flagged')
    expect(await checkWithClient(service, 'breach', { email: cast.cleanEmail })).toBe('clean')
    await service.interrupt()
  })

  test("the client's types need no other types, and no skipLibCheck", async () => {
    await cp(join(import.meta.dirname, 'consumer.ts'), join(project, 'consumer.ts'))
    const compilerOptions = { strict: true, noEmit: true, module: 'nodenext', target: 'es2022', types: [] }
    await writeFile(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['consumer.ts'] }))
    const tsc = join(ROOT, 'node_modules/typescript/bin/tsc')
    expect(await run(project, process.execPath, [tsc]).catch((error) => error.stdout || error)).toBe('')
  })

  test('npx redshank deploy --dry-run builds every Worker, and writes nothing into the package', async () => {
    const list = () => readdir(join(project, 'node_modules/redshank'), { recursive: true })
    const before = await list()
    expect(await run(project, 'npx', [...REDSHANK, 'deploy', '--dry-run'])).toMatch(/All \d+ Workers build/)
    expect(await list()).toEqual(before)
  })
})
