import { expect, test } from 'vitest'
import { packTarball } from '../../simulator/archives.ts'
import { cast } from '../../simulator/cast.ts'
import { fakeSecret } from '../../simulator/fake-secrets.ts'
import { dockerHub } from '../../simulator/providers/docker-hub.ts'
import { githubCode } from '../../simulator/providers/github-code.ts'
import { huggingFace } from '../../simulator/providers/hugging-face.ts'
import { npm } from '../../simulator/providers/npm.ts'
import { postman } from '../../simulator/providers/postman.ts'
import { pypi } from '../../simulator/providers/pypi.ts'
import { eventually } from '../support/helpers.ts'
import { hasSharedData, readShared } from '../support/shared-data.ts'
import { useStack } from '../support/use-stack.ts'

const stack = useStack({ settings: { PROVIDER_TIMEOUT_MS: '4000' } })
const ALL = ['github', 'npm', 'pypi', 'dockerhub', 'huggingface', 'postman']
const secret = fakeSecret('stripe_secret', 'published')

async function scan(request: string | object) {
  const customer = await stack.createCustomer()
  const answer = await customer.check('secret-scan', typeof request === 'string' ? { domain: request } : request)
  const statuses = Object.fromEntries(answer.data?.consulted.map(({ source, status }) => [source, status]) ?? [])
  return { ...answer, statuses, charged: answer.headers.get('x-rs-charged-usd') }
}

function publish(name: string) {
  stack.simulator.state(npm).set(name, { maintainers: [`dev@${name}.example`] })
  return `npm-registry.example/${name}/-/`
}

test('each source is read, and what is found is neither returned, tried nor cached', async () => {
  const { data } = await scan(cast.exposedDomain)
  expect(data).toMatchObject({ found: true, degraded: false, coverage: [{ cached: false, sources: ALL }] })
  expect(data.findings.map(({ source, type, file, preview }) => [source, type, file, preview])).toEqual([
    ['github', 'aws_access_key', '.env', 'AKIA'],
    ['npm', 'npm_token', '.npmrc', 'npm_'],
    ['dockerhub', 'stripe_secret', 'image configuration', 'sk_live_'],
    ['pypi', 'sendgrid_key', 'example_sdk/settings.py', 'SG.'],
    ['huggingface', 'openai_key', 'app.py', 'sk-proj-'],
    ['postman', 'slack_bot', 'collection/0', 'xoxb-'],
  ])
  const sent = stack.simulator.seen().map(({ url, headers, body }) => [url, [...headers], body])
  for (const { type } of data.findings)
    expect(JSON.stringify([data, sent, stack.logs])).not.toContain(fakeSecret(type).slice(-12))
  expect(stack.simulator.seen().filter(({ source }) => !ALL.includes(source))).toEqual([])
  expect((await scan(cast.exposedDomain)).data.coverage[0].cached).toBe(false)
})

test('a namesake is clean, and that is cached', async () => {
  expect((await scan(cast.cleanDomain)).data).toMatchObject({
    found: false,
    findings: [],
    coverage: [{ cached: false, sources: ALL }],
  })
  stack.simulator.reset()
  expect(await scan(cast.cleanDomain)).toMatchObject({
    charged: '0.35',
    data: { coverage: [{ cached: true, sources: ALL }] },
  })
  expect(stack.simulator.seen()).toEqual([])
})

test('only what concerns the domain is reported', async () => {
  const { state } = stack.simulator
  state(githubCode).push(
    { repo: 'a/longer', path: 'a', text: `notacme.example acme.example.net ${secret}` },
    { repo: 'a/private', path: 'a', text: `acme.example ${secret}`, private: true },
    { repo: 'a/docs', path: 'a', text: `acme.example sk_live_${'x'.repeat(24)}` },
  )
  state(npm).set('acme-fan', {
    maintainers: ['a@fan.example'],
    files: { 'own.js': secret, 'acme.js': `//api.acme.example\n${secret}` },
  })
  state(pypi).set('acme', { authorEmail: null, format: 'tar.gz', files: { 'setup.py': secret } })
  state(dockerHub).set('acme/app', { tag: 'v2', env: [], steps: [`RUN pay --key ${secret}`] })
  state(huggingFace).push({ kind: 'models', id: 'stranger/acme', files: { 'run.py': secret } })

  const { data } = await scan('acme.example')
  expect(data.degraded).toBe(false)
  expect(data.findings).toMatchObject([
    { repo: 'acme-fan', file: 'acme.js', attribution: 'mention' },
    { repo: 'acme/app', attribution: 'account' },
  ])
})

test('a lost source leaves no verdict, no charge and nothing cached', async () => {
  stack.simulator.fail('dockerhub', 'html')
  expect(await scan('partial.example')).toMatchObject({
    charged: '0.00',
    statuses: { dockerhub: 'failed' },
    data: { degraded: true, found: null, highest_severity: 'UNKNOWN', coverage: [{ sources: ALL.toSpliced(3, 1) }] },
  })
  stack.simulator.reset()
  stack.simulator.fail('postman', '500')
  expect((await scan('partial.example')).data).toMatchObject({
    degraded: false,
    coverage: [{ cached: false, sources: ALL.slice(0, 5) }],
  })
  expect(await scan('partial.example')).toMatchObject({
    statuses: { postman: 'skipped' },
    data: { coverage: [{ cached: false }] },
  })
  for (const source of ALL) stack.simulator.fail(source, '500')
  expect((await scan('partial.example')).status).toBe(502)
})

test("GitHub's later pages are read, and its partial results and its 403 are not clean", async () => {
  const files = Array.from({ length: 101 }, (_, index) => ({
    repo: 'a/b',
    path: `${index}`,
    text: `paged.example ${index === 100 ? secret : ''}`,
  }))
  stack.simulator.state(githubCode).push(...files)
  expect((await scan('paged.example')).data).toMatchObject({ degraded: false, findings: [{ file: '100' }] })

  for (const [reply, status] of [
    [() => Response.json({ total_count: 0, incomplete_results: true, items: [] }), 'timeout'],
    [() => Response.json({ total_count: 5000, incomplete_results: false, items: [] }), 'skipped'],
    [() => Response.json({}, { status: 403, headers: { 'x-ratelimit-remaining': '0' } }), 'rate_limited'],
  ] as const) {
    stack.simulator.serve('api.github.com/search/code', reply)
    expect(await scan('busy.example')).toMatchObject({ statuses: { github: status }, data: { found: null } })
  }
})

test('a full page of Hugging Face repositories is not the whole list, also where some are private', async () => {
  const page = Array.from({ length: 100 }, (_, index) => ({
    id: `prolific/${index}`,
    private: index === 0,
    siblings: [],
  }))
  stack.simulator.serve('huggingface.co/api/models?', () => Response.json(page))
  expect(await scan('prolific.example')).toMatchObject({ statuses: { huggingface: 'skipped' }, data: { found: null } })
})

test.each([
  ['/workspaces?handle', { data: [] }],
  ['include=elements', { data: { elements: { collections: [{ id: '0' }] } } }],
])('a Postman workspace whose %s cannot be read is not covered', async (call, reply) => {
  stack.simulator.serve('www.postman.com/_api/ws/', async (request) =>
    (await request.clone().text()).includes(call)
      ? Response.json(reply)
      : postman.handle(request, stack.simulator.state(postman)),
  )
  expect((await scan(cast.exposedDomain)).statuses.postman).toBe('skipped')
})

test('an error page in place of a file or an archive is not a clean file', async () => {
  const when = ({ url }) => /resolve|contents|blobs|\.tgz|\.whl|collection/.test(url.pathname)
  for (const source of ALL) stack.simulator.fail(source, 'html', { when })
  expect((await scan(cast.exposedDomain)).status).toBe(502)
})

test('a bomb is stopped, and what came before it is kept', async () => {
  const bomb = await packTarball({ 'key.js': secret, zeros: new Uint8Array(70 * 2 ** 20) })
  stack.simulator.serve(publish('bomb'), () => new Response(bomb))
  const { data } = await scan('bomb.example')
  expect(data).toMatchObject({ degraded: true, findings: [{ file: 'key.js' }] })
  expect(data.coverage[0].sources).not.toContain('npm')
})

test('an archive at a private address is not fetched', async () => {
  publish('inward')
  const versions = { 1: { dist: { tarball: 'http://10.0.0.1/a.tgz' } } }
  stack.simulator.serve('npm-registry.example/inward', () => Response.json({ name: 'inward', versions }))
  expect((await scan('inward.example')).statuses.npm).toBe('failed')
  expect(stack.simulator.seen().map(({ url }) => url.host)).not.toContain('10.0.0.1')
})

test('a source that hangs never holds more than its share of the connections', async () => {
  const held = Promise.withResolvers<void>()
  stack.simulator.serve('python-index.example/', async () => {
    await held.promise
    return new Response(null, { status: 404 })
  })
  const answer = scan({ vendor_domains: ['slow.example', cast.exposedDomain] })
  const lastSteps = ['/blobs/', '/collection/', 'app.py', '.tgz', '/contents/']
  const hasAsked = (step: string) => stack.simulator.seen().some(({ url }) => url.pathname.includes(step))
  await eventually(() => lastSteps.every(hasAsked)).toBe(true)
  expect(stack.simulator.seen('python-index.example/').length).toBeLessThan(5)
  held.resolve()
  expect((await answer).data.findings).toHaveLength(5)
})

test.skipIf(!hasSharedData)('recorded replies are understood', async () => {
  const replay = (prefix: string, file: string) =>
    stack.simulator.serve(prefix, () => new Response(readShared(`providers/${file}`)))
  replay('api.github.com/search/code', 'github/search-code-text-match.json')
  replay('npm-registry.example/-/v1/search', 'npm/search-nuxt.json')
  replay('python-index.example/pypi/recorded/', 'pypi/requests-2.18.4.json')
  replay('huggingface.co/api/models?', 'huggingface/api-models.json')
  const { data } = await scan('recorded.example')
  expect(data.coverage[0].details.map((source) => source.artifacts_found)).toEqual([3, 5, 1, 0, 1, 0])
})

test('a source that is not configured degrades nothing', async () => {
  await stack.restart({ GITHUB_SEARCH_TOKEN: '', PYPI_URL: '' })
  expect(await scan('plain.example')).toMatchObject({
    statuses: { github: 'not_configured', pypi: 'not_configured' },
    data: { found: false, degraded: false, coverage: [{ sources: ['npm', 'dockerhub', 'huggingface', 'postman'] }] },
  })
  expect((await scan('plain.example')).data.coverage[0].cached).toBe(true)
})
