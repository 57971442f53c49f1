// The official MCP conformance suite, run against the service.
import { execFile } from 'node:child_process'
import { mkdtemp, readdir, readFile } from 'node:fs/promises'
import { createServer, request as httpRequest } from 'node:http'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { ROOT } from '../../cli/runtime/workers.ts'
import { listen } from '../../simulator/listen.ts'
import { useStack } from '../support/use-stack.ts'

const stack = useStack({ seed: true, settings: { TWILIO_AUTH_TOKEN: '' } })

let key = ''
let url: string
/** The suite cannot send a key. All else passes unchanged, Host and Origin too. */
const proxy = createServer((incoming, outgoing) => {
  const options = { method: incoming.method, headers: { ...incoming.headers, 'x-rs-api-key': key } }
  const onward = httpRequest(`${stack.url}/mcp`, options, (reply) => {
    reply.pipe(outgoing.writeHead(reply.statusCode ?? 502, reply.headers))
  })
  incoming.pipe(onward.on('error', () => outgoing.destroy()))
  outgoing.on('close', () => onward.destroy())
})
beforeAll(async () => {
  key = (await stack.createCustomer()).key
  url = `http://${await listen(proxy)}/mcp`
})
afterAll(() => proxy.close().closeAllConnections())

/** Checks that need the suite's own fixture tools, or prompts and resources, which this server does not declare. */
const NOT_APPLICABLE = /^Not testable: server does not list the diagnostic tool|^(prompts|resources)\/\S+ .*-32601/

async function run(revision: string, scenario: string): Promise<any[]> {
  const command = [join(ROOT, 'node_modules/.bin/conformance'), 'server', '--url', url]
  const folder = await mkdtemp(join(stack.stateDir, 'conformance-'))
  const choice = ['--scenario', scenario, '--spec-version', revision, '--output-dir', folder]
  // Its exit code counts the checks that do not apply, so the report decides.
  await new Promise((resolve) => execFile(process.execPath, [...command, ...choice], resolve))
  const [report = ''] = await readdir(folder)
  return JSON.parse(await readFile(join(folder, report, 'checks.json'), 'utf8'))
}

test.for([
  ['2025-11-25', 'server-initialize'],
  ['2025-11-25', 'ping'],
  ['2025-11-25', 'tools-list'],
  ['2025-11-25', 'dns-rebinding-protection'],
  ['2026-07-28', 'server-stateless'],
  ['2026-07-28', 'tools-list'],
  ['2026-07-28', 'dns-rebinding-protection'],
  ['2026-07-28', 'caching'],
  ['2026-07-28', 'http-header-validation'],
] as const)('%s %s', async ([revision, scenario]) => {
  const checks = await run(revision, scenario)
  expect(checks.filter(({ status }) => status === 'SUCCESS').length).toBeGreaterThan(1)
  const failures = checks.filter(({ status }) => status === 'FAILURE' || status === 'WARNING')
  expect(failures.filter(({ errorMessage }) => !NOT_APPLICABLE.test(errorMessage))).toEqual([])
})
