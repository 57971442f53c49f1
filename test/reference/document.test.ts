import { execFile } from 'node:child_process'
import { glob, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { beforeAll, expect, test } from 'vitest'
import { ROOT } from '../../cli/runtime/workers.ts'
import { catalogue } from '../../shared/checks/catalogue.ts'
import type { Route } from '../../shared/http/route.ts'
import { toTemplate } from '../../site/reference/openapi.ts'
import { useStack } from '../support/use-stack.ts'
import { type Contract, loadContract } from './contract.ts'

const stack = useStack()
const read = async (path: string) => (await fetch(stack.url + path)).text()
const run = promisify(execFile)
let contract: Contract

beforeAll(async () => {
  contract = await loadContract(stack.url)
})

test("the document passes Redocly's recommended rules", async () => {
  expect(contract.document).toMatchObject({ openapi: '3.1.0', info: { version: '1.1.0' } })
  const file = join(stack.stateDir, 'openapi.json')
  await writeFile(file, await read('/openapi.json'))
  const env = { ...process.env, REDOCLY_TELEMETRY: 'off', REDOCLY_SUPPRESS_UPDATE_NOTICE: 'true' }
  const linter = join(ROOT, 'node_modules/@redocly/cli/bin/cli.js')
  const { stdout } = await run(process.execPath, [linter, 'lint', '--format=json', file], { env }).catch((one) => one)

  const problems = JSON.parse(stdout).problems.map((one: any) => `${one.ruleId} ${one.location[0].pointer}`)
  // TAXII requires three routes of a read-only server that can only refuse.
  expect(problems).toEqual(Array(3).fill(expect.stringMatching(/^operation-2xx-response .*taxii/)))
})

test("each Worker's route is in the document, or out of the gateway's reach", async () => {
  const files = await Array.fromAsync(glob('workers/*/routes.ts', { cwd: ROOT }))
  const routes: Route[] = (await Promise.all(files.map((file) => import(join(ROOT, file))))).flatMap(
    (one) => one.routes,
  )
  const documented = contract.endpoints.map(({ method, path }) => `${method} ${path}`)
  const reached: string[] = []
  for (const { methods, path } of routes) {
    // Only a path that is served refuses a method.
    const response = await fetch(stack.url + path.replaceAll(':', ''), { method: 'PATCH' })
    await response.text()
    if (response.status === 405) reached.push(...methods.map((method) => `${method} ${toTemplate(path)}`))
  }
  expect(reached.length).toBeGreaterThan(catalogue.length)
  expect(documented.toSorted()).toEqual(reached.toSorted())
})

test('the document, the reference and llms.txt give every check with its price', async () => {
  const [docs, llms] = [await read('/docs'), await read('/llms.txt')]
  for (const { name, price } of catalogue) {
    const path = `/v1/metered/${name}`
    const dollars = `$${(price / 1e6).toFixed(2)}`
    const operation = contract.document.paths[path]?.post
    expect(operation?.['x-price-usd']).toBe(price / 1e6)
    expect(docs).toContain(`${path}</a></h3><span class="badge accent">${dollars}</span>`)
    expect(llms.split('\n').find((line) => line.startsWith(`- [POST ${path}]`))).toContain(dollars)
  }
})

test("llms.txt's first call works in a shell, and its links lead to sections of the reference", async () => {
  const [docs, llms] = [await read('/docs'), await read('/llms.txt')]
  const command = /```sh\n(.*?)```/s.exec(llms)?.[1] ?? ''
  const env = { PATH: process.env.PATH, REDSHANK_API_KEY: (await stack.createCustomer()).key }
  expect(JSON.parse((await run('sh', ['-c', command], { env })).stdout).data.outcome).toBe('clean')

  const anchors = [...llms.matchAll(/\/docs#(\w+)\)/g), ...docs.matchAll(/href="#([^"]+)"/g)].map(([, id]) => id)
  expect(anchors.filter((id) => !docs.includes(` id="${id}"`))).toEqual([])
})
