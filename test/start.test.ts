// `npm start` as an operator runs it: on the machine's own Node, in a checkout that has never been started.
import { once } from 'node:events'
import { writeFile } from 'node:fs/promises'
import { createServer } from 'node:net'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test, vi } from 'vitest'
import { catalogue } from '../shared/checks/catalogue.ts'
import { type Simulator, startSimulator } from '../simulator/simulator.ts'
import { useCheckout } from './support/checkout.ts'
import { eventually } from './support/helpers.ts'
import { run, startServing } from './support/shell.ts'

vi.setConfig({ testTimeout: 400_000 })

const checkout = useCheckout()
let simulator: Simulator
beforeAll(async () => {
  simulator = await startSimulator()
})
afterAll(() => simulator.stop())

const egress = () => ({ EGRESS_URL: simulator.settings.EGRESS_URL })
const npmStart = (...flags: string[]) =>
  startServing(checkout.folder, ['npm', 'start', '--', '--port', '0', ...flags], egress())
const failToStart = (flags: string[], variables = {}) =>
  run(checkout.folder, 'npm', ['start', '--', '--no-sync', ...flags], { ...egress(), ...variables }).then(
    () => expect.unreachable(),
    (error) => error.stderr,
  )

async function post(url: string, path: string, apiKey: string) {
  const response = await fetch(url + path, { method: 'POST', headers: { 'x-rs-api-key': apiKey } })
  return (await response.json()).data
}

test('prints a curl line that works offline, keeps its state, and stops on Ctrl-C and on SIGTERM', async () => {
  await writeFile(join(checkout.folder, '.env'), 'FREE_CALLS=0\n')
  using first = await npmStart('--no-sync')
  const greeting = first.getOutput()
  for (const { name } of catalogue) expect(greeting).toContain(name)
  expect(greeting).toMatch(/Unavailable.*sim-swap\s+needs TWILIO_ACCOUNT_SID/s)

  const answer = JSON.parse(await run(checkout.folder, 'sh', ['-c', /curl .*/.exec(greeting)?.[0] ?? '']))
  expect(answer.data).toMatchObject({ outcome: 'flagged', findings_count: 1 })
  expect(simulator.seen()).toEqual([])
  expect(await failToStart(['--port', '0'])).toMatch(/Another service .* uses/)
  await first.interrupt()

  using second = await npmStart('--no-sync')
  for (const { apiKey } of [first, second])
    expect(await post(second.url, '/v1/account/info', apiKey)).toMatchObject({ credits_usd: 99.95 })
  await second.terminate()
})

test('syncs the feeds in the background, and takes over from a service that was killed', async () => {
  const flags = ['start', '--port', '0', '--state', 'killed']
  using killed = await startServing(checkout.folder, [process.execPath, 'bin/redshank.js', ...flags], egress())
  const isAvailable = async (url: string) => {
    const { data } = await (await fetch(`${url}/v1/checks`)).json()
    return data.checks.find(({ name }) => name === 'tech-stack-cve').available
  }
  await eventually(() => isAvailable(killed.url)).toBe(true)
  killed.kill()

  using next = await npmStart('--state', 'killed', '--no-sync')
  expect(await killed.isRunning()).toBe(false)
  expect(await isAvailable(next.url)).toBe(true)
  await next.interrupt()
})

test('names the cause when it cannot start', async () => {
  const server = createServer().listen(0, '127.0.0.1')
  await once(server, 'listening')
  const { port } = server.address() as { port: number }
  expect(await failToStart(['--port', String(port)])).toContain(`Port ${port} is in use`)
  server.close()
  expect(await failToStart(['--port', 'eighty'])).toContain('--port must be a number')
  expect(await failToStart([], { OPEN_DAILY_CAP: 'many' })).toContain('OPEN_DAILY_CAP must be a whole number')
})
