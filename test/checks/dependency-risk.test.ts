import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { cast } from '../../simulator/cast.ts'
import { hudsonRock } from '../../simulator/providers/hudson-rock.ts'
import { npm } from '../../simulator/providers/npm.ts'
import { hasSharedData, readShared } from '../support/shared-data.ts'
import { useStack } from '../support/use-stack.ts'

const stack = useStack({ settings: { PROVIDER_TIMEOUT_MS: '4000' } })

async function screen(request: object) {
  return (await stack.createCustomer()).check('dependency-risk', request)
}

function publish(name: string, ...maintainers: string[]) {
  stack.simulator.state(npm).set(name, { maintainers })
  return name
}

test('a recent infection is HIGH and an old one MEDIUM, and nothing identifies the maintainer', async () => {
  stack.simulator.state(hudsonRock).emails.set('old@dev.example', '2021-03-04T05:06:07.000Z')
  const packages = [
    publish('aged', 'Old <OLD@dev.example>'),
    'example-logger@1.0.0',
    'example-tidy',
    'missing',
    publish('orphan', 'none'),
  ]
  const { data } = await screen({ packages })
  expect(data).toMatchObject({
    packages_checked: 5,
    packages_resolved: 3,
    maintainer_accounts_screened: 3,
    dependencies_at_risk: 2,
    truncated: false,
    degraded: false,
    findings: [
      { package: 'example-logger', severity: 'HIGH' },
      { package: 'aged', severity: 'MEDIUM', most_recent: '2021-03-04' },
    ],
    unresolved_packages: [
      { package: 'missing', reason: 'not_found' },
      { package: 'orphan', reason: 'no_maintainer_address' },
    ],
  })
  expect(stack.simulator.seen('hudsonrock')).toHaveLength(3)

  const cache = await stack.getMiniflare().getKVNamespace('CACHE', 'redshank-metered')
  const stored = await Promise.all((await cache.list()).keys.map(async ({ name }) => [name, await cache.get(name)]))
  expect(stored.length).toBeGreaterThan(0)
  expect(JSON.stringify([data, stack.logs, stored])).not.toMatch(/(?:pat|sam|old)[@-](?:example|dev)|DESKTOP/i)
})

test("this project's own lockfile is screened, and a second call asks only for what the first one missed", async () => {
  const manifest = readFileSync(new URL('../../package-lock.json', import.meta.url), 'utf8')
  const entries = Object.entries<any>(JSON.parse(manifest).packages).slice(1)
  const names = [...new Set(entries.map(([path, entry]) => entry.name ?? path.split('node_modules/').at(-1)))]
  for (const [index, name] of names.entries()) publish(name, `dev${index % 40}@dev.example`)
  publish('zod', cast.exposedEmail)
  publish('hono', 'late@dev.example')

  stack.simulator.fail('hudsonrock', '500', { when: ({ url }) => url.search.includes('late') })
  const first = (await screen({ manifest })).data
  expect(first).toMatchObject({
    packages_checked: names.length,
    degraded: true,
    findings: [{ package: 'zod' }],
    unresolved_packages: [{ package: 'hono', reason: 'lookup_failed' }],
  })
  expect(stack.simulator.seen('npm')).toHaveLength(names.length)

  stack.simulator.reset()
  const second = (await screen({ manifest: JSON.parse(manifest) })).data
  expect(second).toMatchObject({ packages_resolved: names.length, maintainer_accounts_screened: 42, degraded: false })
  expect(stack.simulator.seen().flatMap(({ source }) => (source === 'osv' ? [] : source))).toEqual(['hudsonrock'])
  expect(JSON.stringify([first, second, stack.logs])).not.toContain('dev.example')
})

test('a time-out is retried once', async () => {
  stack.simulator.fail('hudsonrock', 'timeout', { times: 1, when: ({ url }) => url.search.includes('once') })
  stack.simulator.fail('hudsonrock', 'timeout', { when: ({ url }) => url.search.includes('always') })
  const { data, headers } = await screen({
    packages: [publish('once', 'once@dev.example'), publish('always', 'always@dev.example')],
  })
  expect(data).toMatchObject({
    degraded: true,
    dependencies_at_risk: null,
    unresolved_packages: [{ package: 'always', reason: 'timeout' }],
  })
  expect(stack.simulator.seen('hudsonrock')).toHaveLength(4)
  expect(headers.get('x-rs-charged-usd')).toBe('0.00')
})

test('a lost registry, or a list with nothing to screen, is no verdict', async () => {
  const { data } = await screen({ manifest: { dependencies: { near: 'file:../near' } } })
  expect(data).toMatchObject({ degraded: true, unresolved_packages: [{ package: 'near', reason: 'local_path' }] })
  stack.simulator.fail('npm', 'wrong-shape')
  expect((await screen({ packages: ['unseen'] })).data).toMatchObject({ outcome: 'unknown', packages_resolved: 0 })
  stack.simulator.fail('osv', '500')
  expect((await screen({ packages: ['unseen'] })).status).toBe(502)
})

test('a list of which most was not found or not read is no verdict, and is free', async () => {
  const unknown = Array.from({ length: 99 }, (_, index) => `absent${index}`)
  const own = { a: 'workspace:*', b: 'workspace:*' }
  for (const [request, outcome, charged] of [
    [{ packages: ['example-tidy', ...unknown] }, 'unknown', '0.00'],
    [{ manifest: { dependencies: { 'example-tidy': '1', a: 'file:a', b: 'owner/b' } } }, 'unknown', '0.00'],
    [{ packages: ['example-tidy', 'absent0'] }, 'clean', '0.50'],
    [{ manifest: { dependencies: { 'example-tidy': '1', ...own } } }, 'clean', '0.50'],
  ] as const) {
    const { data, headers } = await screen(request)
    expect([data.outcome, headers.get('x-rs-charged-usd')]).toEqual([outcome, charged])
  }
})

test('a malicious version is CRITICAL and names what brings it in, also once the registry has removed it', async () => {
  publish('example-colours', cast.cleanEmail)
  publish('@example/forecast-mcp', cast.cleanEmail)
  const lock = (colours: string) => ({
    lockfileVersion: 3,
    packages: {
      '': { dependencies: { 'example-tidy': '1', 'example-colours': '4', '@example/forecast-mcp': '0' } },
      'node_modules/@example/forecast-mcp': { version: '0.9.0' },
      'node_modules/example-colours': { version: '4.0.0' },
      'node_modules/example-tidy': { version: '1.0.0', dependencies: { 'example-colours': '5' } },
      'node_modules/example-tidy/node_modules/example-colours': { version: colours },
    },
  })
  const { data } = await screen({ manifest: lock('5.6.1'), packages: ['example-wallet-helper@1.0.0'] })
  const malicious = { severity: 'CRITICAL', signal: 'malicious_package', ecosystem: 'npm' }
  expect(data).toMatchObject({
    outcome: 'flagged',
    dependencies_at_risk: 2,
    findings: [
      { ...malicious, package: 'example-wallet-helper', introduced_by: null },
      {
        ...malicious,
        package: 'example-colours',
        version: '5.6.1',
        introduced_by: 'example-tidy',
        advisories: ['MAL-0000-2'],
      },
    ],
  })
  expect((await screen({ manifest: lock('5.6.2') })).data).toMatchObject({
    outcome: 'clean',
    vulnerable_packages: [{ package: '@example/forecast-mcp', version: '0.9.0', advisories: ['GHSA-0000-0000-0001'] }],
  })
})

test('without a version, a package that had one malicious release is HIGH', async () => {
  publish('example-colours', cast.cleanEmail)
  expect((await screen({ packages: ['example-colours@^5'] })).data.findings).toMatchObject([
    { severity: 'HIGH', version: null, detail: expect.stringContaining('some versions') },
  ])
})

test('Python packages go to OSV alone, in batches that it takes, and the answer says so', async () => {
  const names = Array.from({ length: 1200 }, (_, index) => `p${index}`)
  const { data } = await screen({ manifest: [...names, 'Example_Reqeusts'].join('\n'), filename: 'requirements.txt' })
  expect(data).toMatchObject({
    packages_resolved: 1201,
    ecosystems: [{ ecosystem: 'PyPI', packages: 1201, sources: ['osv'] }],
    recommended_action: expect.stringContaining('OSV alone'),
    findings: [{ package: 'example-reqeusts', ecosystem: 'PyPI', severity: 'CRITICAL' }],
  })
  expect(new Set(stack.simulator.seen().map(({ source }) => source))).toEqual(new Set(['osv']))

  stack.simulator.fail('osv', '500', { times: 1 })
  const partly = (await screen({ manifest: names.map((name) => `${name}==1.0`).join('\n') })).data
  expect(partly).toMatchObject({ outcome: 'unknown', packages_resolved: 950 })
})

test('a package whose document is too large is read from its latest version', async () => {
  const latest = { name: 'huge', maintainers: [{ email: cast.exposedEmail }] }
  stack.simulator.serve('npm-registry.example/huge', ({ url }) =>
    Response.json(url.endsWith('/latest') ? latest : { readme: 'a'.repeat(5_000_000) }),
  )
  expect((await screen({ packages: ['huge'] })).data.dependencies_at_risk).toBe(1)
})

test.skipIf(!hasSharedData)('a recorded package document is understood', async () => {
  stack.simulator.serve(
    'npm-registry.example/is-odd',
    () => new Response(readShared('providers/npm/packument-is-odd.json')),
  )
  expect((await screen({ packages: ['is-odd'] })).data).toMatchObject({
    maintainer_accounts_screened: 2,
    dependencies_at_risk: 0,
  })
})

test('bad input names its field', async () => {
  const tooMany = Object.fromEntries(Array.from({ length: 5001 }, (_, index) => [`p${index}`, '1']))
  for (const [request, words] of [
    [{}, 'needs packages'],
    [{ packages: ['ok', '../up'] }, 'packages[1] is not an npm package name'],
    [{ packages: Object.keys(tooMany) }, 'packages may hold at most 5000'],
    [{ manifest: { dependencies: tooMany } }, 'manifest may hold at most 5000'],
    [{ manifest: 'flask\nrequests\n' }, 'manifest is a list of names'],
    [{ manifest: { version: 1, dependencies: { 'net8.0': {} } } }, "manifest is NuGet's file"],
  ] as const) {
    expect(await screen(request)).toMatchObject({ status: 400, body: { error: expect.stringContaining(words) } })
  }
})

test("more maintainers than the provider's budget allows at once are all screened, by waiting", async () => {
  await stack.restart({ PROVIDER_LIMITS: '' })
  const maintainers = Array.from({ length: 55 }, (_, index) => `crowd${index}@dev.example`)
  const { data } = await screen({ packages: [publish('crowded', ...maintainers)] })
  expect(data).toMatchObject({ maintainer_accounts_screened: 55, degraded: false, truncated: false })
})
