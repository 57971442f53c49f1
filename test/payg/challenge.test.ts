import { generateKeyPairSync } from 'node:crypto'
import { decodePaymentRequiredHeader } from '@x402/core/http'
import { PaymentRequiredV1Schema, PaymentRequiredV2Schema } from '@x402/core/schemas'
import { validateDiscoveryExtension } from '@x402/extensions/bazaar'
import { jwtVerify } from 'jose'
import { expect, test } from 'vitest'
import { encodeHeader } from '../../shared/billing/x402/payment.ts'
import { catalogue } from '../../shared/checks/catalogue.ts'
import { getDeadlineMs, getLongestRunMs, getPaygPrice } from '../../shared/checks/run-check.ts'
import { cast } from '../../simulator/cast.ts'
import { FACILITATOR_HOST } from '../../simulator/providers/facilitator.ts'
import type { Answer } from '../support/stack.ts'
import { useStack } from '../support/use-stack.ts'

const PATH = '/v1/payg/infostealer'
const keys = generateKeyPairSync('ed25519')
const { d = '', x = '' } = keys.privateKey.export({ format: 'jwk' })
const secret = Buffer.concat([d, x].map((part) => Buffer.from(part, 'base64url'))).toString('base64')

// The tests follow one deployment through several settings, so their order matters.
const stack = useStack({ settings: { TWILIO_AUTH_TOKEN: '', CDP_API_KEY_ID: 'test-key', CDP_API_KEY_SECRET: secret } })

const readChallenge = ({ headers }: Answer): any => decodePaymentRequiredHeader(headers.get('payment-required') ?? '')
const listNetworks = async () => readChallenge(await stack.post(PATH)).accepts.map((one: any) => one.network)
const discover = () => fetch(`${stack.url}/.well-known/x402.json`)

/** Well formed, and signed by nobody. */
async function sendUnsigned(changes: object = {}) {
  const [accepted] = readChallenge(await stack.post(PATH)).accepts
  const times = { validAfter: '0', validBefore: String(Math.floor(Date.now() / 1000) + 300) }
  const from = `0x${'12'.repeat(20)}`
  const authorization = { from, to: accepted.payTo, value: accepted.amount, ...times, nonce: `0x${'34'.repeat(32)}` }
  const payload = { signature: '0x00', authorization: { ...authorization, ...changes } }
  const header = encodeHeader({ x402Version: 2, accepted, payload })
  return stack.post(PATH, { email: cast.cleanEmail }, { 'payment-signature': header })
}

test("Base is offered while the facilitator's list is down, and Solana once it is back", async () => {
  stack.simulator.fail('facilitator', '500')
  expect(await listNetworks()).toEqual(['eip155:8453'])
  stack.simulator.reset()
  await expect.poll(listNetworks, { timeout: 30_000, interval: 500 }).toHaveLength(2)
})

test('every available check challenges before it reads the body, and only those are in discovery', async () => {
  const { checks } = (await stack.post('/v1/checks')).data
  const discovery: any = await (await discover()).json()
  const customer = await stack.createCustomer()
  const offered = []
  for (const check of catalogue) {
    const url = `${stack.url}/v1/payg/${check.name}`
    const answer = await stack.post(`/v1/payg/${check.name}`, 'not JSON')
    const { available, needs } = checks.find(({ name }: any) => name === check.name)
    if (getPaygPrice(check) === null) expect(answer.status).toBe(404)
    else if (available) {
      const challenge = readChallenge(answer)
      const amount = String(getPaygPrice(check))
      expect([answer.status, answer.body.ok, answer.headers.get('cache-control')]).toEqual([402, false, 'no-store'])
      expect(PaymentRequiredV2Schema.parse(challenge).resource.url).toBe(url)
      expect(PaymentRequiredV1Schema.parse(answer.body).accepts).toMatchObject([{ maxAmountRequired: amount }])
      expect(challenge.accepts).toMatchObject(Array(getDeadlineMs(check) > 40_000 ? 1 : 2).fill({ amount }))
      expect(challenge.accepts[0].maxTimeoutSeconds * 1000).toBeGreaterThan(getLongestRunMs(check))
      expect(validateDiscoveryExtension(challenge.extensions.bazaar)).toEqual({ valid: true })
      // Clients echo it in a request header, and many proxies take no more than this.
      expect(answer.headers.get('payment-required')?.length).toBeLessThan(8000)
      offered.push({ resource: url, accepts: challenge.accepts, extensions: challenge.extensions })
    } else {
      // GitHub alone makes a finding of threat-actor's example, and a finding is answered whatever else is missing.
      const input = check.name === 'threat-actor' ? { actor: 'Nobody' } : check.example
      const keyed = await customer.check(check.name, input)
      // An account still gets its own sightings of a kit, with no verdict.
      if (check.name === 'scamkit-match') expect([answer.status, keyed.data.matched]).toEqual([500, null])
      else expect(answer.status, check.name).toBe(keyed.status)
      expect(answer.body.error).toContain(needs[0])
      expect(answer.headers.has('payment-required')).toBe(false)
    }
  }
  expect(discovery).toMatchObject({ items: offered, resources: offered.map(({ resource }) => resource) })
  expect(discovery.resources).toContain(stack.url + PATH)
  expect((await stack.post('/v1/payg/sim-swap')).status).toBe(502)
})

test('a malformed payment is a 400 that names the fault', async () => {
  const accepted = { scheme: 'exact', network: 'solana:5eykt4UsFv8P8NJdTREpY1vzqKqZKvdp' }
  const cases = [
    ['%%%', 'JSON in base64'],
    [encodeHeader([]), 'must be an object'],
    [encodeHeader({ x402Version: 3 }), 'x402Version'],
    [encodeHeader({ x402Version: 2 }), 'accepted is required'],
    [encodeHeader({ x402Version: 1, scheme: 'exact', network: 'base', payload: {} }), 'payload.signature'],
    [encodeHeader({ x402Version: 2, accepted, payload: { transaction: 'AgAA' } }), 'payload.transaction'],
  ]
  for (const [header, cause] of cases) {
    const { status, body } = await stack.post(PATH, { email: cast.cleanEmail }, { 'payment-signature': header })
    expect([status, body.error]).toEqual([400, expect.stringContaining(cause)])
  }
  for (const changes of [{ nonce: '0x12' }, { value: '1.5' }, { validBefore: -1 }]) {
    const { status, body } = await sendUnsigned(changes)
    expect([status, body.error]).toEqual([400, expect.stringContaining(`authorization.${Object.keys(changes)}`)])
  }
})

test('a browser may send a payment and read the challenge', async () => {
  const { status, headers } = await fetch(stack.url + PATH, { method: 'OPTIONS' })
  expect([status, headers.get('access-control-allow-origin')]).toEqual([204, '*'])
  expect(headers.get('access-control-allow-headers')).toMatch(/PAYMENT-SIGNATURE, X-PAYMENT/)
  expect((await stack.post(PATH)).headers.get('access-control-expose-headers')).toMatch(/PAYMENT-REQUIRED/)
  const wrongMethod = await fetch(stack.url + PATH)
  expect([wrongMethod.status, wrongMethod.headers.get('allow')]).toEqual([405, 'POST'])
})

async function expectCoinbaseToken(publicKey: typeof keys.publicKey, alg: string) {
  expect((await sendUnsigned()).body.error).toContain('simulated_facilitator_has_no_chain')
  const token = stack.simulator.seen('facilitator').at(-1)?.headers.get('authorization')?.replace('Bearer ', '')
  const { payload, protectedHeader } = await jwtVerify(token ?? '', publicKey, { issuer: 'cdp', subject: 'test-key' })
  expect(payload).toMatchObject({ uris: [`POST ${FACILITATOR_HOST}/verify`], exp: expect.any(Number) })
  expect(protectedHeader).toMatchObject({ alg, kid: 'test-key', nonce: expect.stringMatching(/^[0-9a-f]{32}$/) })
}

test("Coinbase's token is signed with an Ed25519 or a P-256 key", async () => {
  await expectCoinbaseToken(keys.publicKey, 'EdDSA')
  const { publicKey, privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' })
  const pem = privateKey.export({ type: 'sec1', format: 'pem' }).toString().replaceAll('\n', '\\n')
  await stack.restart({ CDP_API_KEY_SECRET: pem, X402_TESTNET: 'true' })
  await expectCoinbaseToken(publicKey, 'ES256')
})

test('X402_TESTNET offers the test networks', async () => {
  const answer = await stack.post(PATH)
  expect(readChallenge(answer).accepts).toMatchObject([
    { network: 'eip155:84532', asset: '0x036CbD53842c5426634e7929541eC2318f3dCF7e', extra: { name: 'USDC' } },
    { network: 'solana:EtWTRABZaYq6iMfeYKouRu166VU2xqa1', asset: '4zMMC9srt5Ri5X14GAgXhaHii3GnPAEERYPJgZJDncDU' },
  ])
  expect(answer.body.accepts).toMatchObject([{ network: 'base-sepolia' }])
})

test('with no payee the routes are 404, and say why', async () => {
  await stack.restart({ X402_PAY_TO_EVM: '', X402_PAY_TO_SOLANA: '' })
  const { status, body } = await stack.post(PATH)
  expect([status, body.error]).toEqual([404, expect.stringContaining('X402_PAY_TO_EVM')])
  expect((await discover()).status).toBe(404)
})
