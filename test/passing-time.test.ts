import { afterAll, beforeAll, expect, test } from 'vitest'
import { DAY, HOUR } from '../shared/platform/time.ts'
import { sha256Hex } from '../shared/platform/vault.ts'
import { scanner } from '../simulator/providers/virustotal-scans.ts'
import { eventually } from './support/helpers.ts'
import { replaceWorker } from './support/replace-worker.ts'
import { type Stack, startStack } from './support/stack.ts'
import { loadBuild } from './support/use-stack.ts'

let stack: Stack
beforeAll(async () => {
  const build = await replaceWorker(await loadBuild(), 'redshank-objects', 'test/support/clocked-objects.ts')
  stack = await startStack(build, { settings: { OPEN_DAILY_CAP: '2' } })
})
afterAll(() => stack.stop())

async function moveClock(ahead: number) {
  const worker = await stack.getMiniflare().getWorker('redshank-objects')
  await worker.fetch(`http://clock.example/?ahead=${ahead}`)
}

async function startScan({ isBusy }: { isBusy: boolean }) {
  await moveClock(0)
  stack.simulator.state(scanner).isBusy = isBusy
  const { data } = await (await stack.createCustomer()).check('scan-url', { url: 'https://example.org/' })
  return { id: data.analysis_id, read: () => stack.post(data.poll_endpoint) }
}

test('a scan fails after 25 hours without a result, and is read for 7 days', async () => {
  const { read } = await startScan({ isBusy: true })
  await moveClock(24 * HOUR)
  expect((await read()).data.status).toBe('pending')
  await moveClock(7 * DAY - HOUR)
  await eventually(async () => (await read()).data).toMatchObject({ status: 'failed', verdict: 'unknown' })
  await moveClock(7 * DAY)
  expect((await read()).status).toBe(404)
})

test("a finished scan's alarm deletes it after 7 days", async () => {
  const { id, read } = await startScan({ isBusy: false })
  const scans: any = await stack.getMiniflare().getDurableObjectNamespace('SCANS', 'redshank-metered')
  const job = scans.get(scans.idFromName(sha256Hex(id)))
  await eventually(() => job.getAlarm()).toBe(Date.parse((await read()).data.submitted_at) + 7 * DAY)
  expect(await job.countStored()).toBeGreaterThan(0)
  await moveClock(7 * DAY)
  await job.ring()
  await eventually(() => job.countStored()).toBe(0)
})

test("the open routes' count lasts until midnight UTC, and then starts again", async () => {
  const untilMidnight = 2 * DAY - (Date.now() % DAY)
  const call = async () => {
    const { status, headers } = await stack.post('/v1/link-check', { url: 'https://example.org/' })
    return [status, Number(headers.get('ratelimit-remaining'))]
  }
  await moveClock(untilMidnight - 23 * HOUR)
  expect(await call()).toEqual([200, 1])
  await moveClock(untilMidnight - HOUR)
  expect([await call(), await call()]).toEqual([
    [200, 0],
    [429, 0],
  ])
  await moveClock(untilMidnight)
  expect(await call()).toEqual([200, 1])
})
