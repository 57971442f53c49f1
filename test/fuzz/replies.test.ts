// What the far side sends back, damaged on its way: providers' replies, feeds and DNS messages.
import { isUtf8 } from 'node:buffer'
import { gunzipSync, gzipSync } from 'node:zlib'
import * as fc from 'fast-check'
import { afterAll, expect, test } from 'vitest'
import { catalogue } from '../../shared/checks/catalogue.ts'
import type { Check } from '../../shared/checks/check.ts'
import { getDataSchema } from '../../shared/checks/run-check.ts'
import { isCorpusPart } from '../../shared/verdicts/sources.ts'
import { syncFeeds } from '../../simulator/seed.ts'
import { startSimulator } from '../../simulator/simulator.ts'
import { startTcpResolver } from '../../simulator/tcp-resolver.ts'
import { useStack } from '../support/use-stack.ts'
import { damageBytes, damageDocument } from './damage.ts'
import { runs, scale, TIMEOUT as timeout } from './runs.ts'
import { expectNoException } from './service.ts'

const origin = await startSimulator()
const resolver = await startTcpResolver()
afterAll(() => Promise.all([origin.stop(), resolver.stop()]))
const stack = useStack({ seed: true, settings: { DNS_TCP: resolver.address } })

async function pick<T>(choices: fc.Arbitrary<T>, name: string): Promise<T> {
  return (await fc.sample(choices, { ...runs(name, 1), numRuns: 1 }))[0]
}

function damage(body: Buffer): fc.Arbitrary<string | Uint8Array> {
  return isUtf8(body) ? damageDocument(body.toString()) : damageBytes(fc.constant(body))
}

/** Passes each request on to a second simulator, and damages so many of its replies. It returns what it has sent. */
function damageReplies(round: string, share: number): string[] {
  const sent: string[] = []
  stack.simulator.serve('', async (request) => {
    const address = request.url.slice('https://'.length)
    const { method } = request
    const headers = [...request.headers].filter(([name]) => !/^(connection|transfer-encoding|if-.*)$/.test(name))
    const init = { method, headers, body: request.body && (await request.bytes()), redirect: 'manual' } as const
    const reply = await fetch(`${origin.settings.EGRESS_URL}/${address}`, init)
    const sound = Buffer.from(await reply.bytes())
    const isPacked = address.endsWith('.csv.gz')
    const plain = isPacked ? gunzipSync(sound) : sound
    const isDamaged = sound.length > 0 && (await pick(fc.noBias(fc.nat(99)), round + address)) < 100 * share
    const body = isDamaged ? await pick(damage(plain), `${address} ${round}`) : sound
    if (isDamaged) sent.push(`${address}: ${String(body).slice(0, 600)}`)
    const kept = [...reply.headers].filter(([name]) => !/^(content-length|transfer-encoding|connection)$/.test(name))
    return new Response(body.length > 0 ? Buffer.from(isDamaged && isPacked ? gzipSync(body) : body) : null, {
      status: reply.status,
      headers: kept,
    })
  })
  return sent
}

async function expectVerdictOrProviderFault(check: Check, story: () => string): Promise<void> {
  const customer = await stack.createCustomer()
  const { status, body, data } = await customer.check(check.name, check.example, { 'cache-control': 'no-cache' })
  expectNoException(stack, story())
  // A 400 says that a download which the caller named is no good.
  expect([200, 400, 502, 503], `${body.error}\n${story()}`).toContain(status)
  if (status === 200) expect(getDataSchema(check).safeParse(data).error, story()).toBeUndefined()
}

const domain = catalogue.find(({ name }) => name === 'domain') as Check
const askers = catalogue.filter(({ sources }) => !Object.values(sources).flat(2).every(isCorpusPart))

test.for(askers)("$name survives its providers' damaged replies", { timeout }, async (check) => {
  for (let round = 0; round < scale(check === domain ? 1 : 4); round++) {
    const sent = damageReplies(`${check.name} ${round}`, round % 2 ? 0.4 : 1)
    await expectVerdictOrProviderFault(check, () => sent.join('\n'))
  }
})

test('a sweep survives damaged DNS messages', { timeout }, async () => {
  const edits = await fc.sample(fc.tuple(fc.nat(200), fc.nat(255)), runs('dns', 40))
  while (edits.length > 0) {
    const round = edits.splice(0, 40)
    let replies = 0
    resolver.behaviour.alter = (frame) => {
      const [at, byte] = round[++replies / 50] ?? []
      // Past the length and the id. A wrong one of those only makes the query wait out its time.
      if (at !== undefined) frame[4 + (at % (frame.length - 4))] = byte
      return frame
    }
    await expectVerdictOrProviderFault(domain, () => JSON.stringify(round))
    expect(replies).toBeGreaterThan(50)
  }
})

test('a feed whose first record never ends is given up long before the limit of a download', { timeout }, async () => {
  function* flood() {
    yield Buffer.from('["')
    for (const piece = Buffer.alloc(2 ** 16, 'a'); ; ) yield piece
  }
  stack.simulator.serve('', () => new Response(ReadableStream.from(flood())))
  for (const { name, state, reason } of await syncFeeds(stack.admin, { force: true })) {
    expect({ name, state, reason }).toEqual({ name, state: 'failed', reason: expect.stringContaining('format') })
  }
})

// Last, because a feed that is damaged and still whole replaces the corpus.
test('a damaged feed is loaded, or fails with a reason of its own', { timeout }, async () => {
  for (let round = 0; round < scale(6); round++) {
    const sent = damageReplies(`feeds ${round}`, 1)
    const feeds = await syncFeeds(stack.admin, { force: true })
    expect(sent.length).toBeGreaterThanOrEqual(feeds.length)
    expectNoException(stack, sent.join('\n'))
  }
})
