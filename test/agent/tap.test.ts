import { createHash, randomUUID } from 'node:crypto'
import { httpbis } from 'http-message-signatures'
import { beforeAll, describe, expect, test } from 'vitest'
import { locateNonce } from '../../shared/checks/agent/tap/nonces.ts'
import { tapVerify } from '../../shared/checks/agent/tap/verify.ts'
import { getDataSchema } from '../../shared/checks/run-check.ts'
import { cast } from '../../simulator/cast.ts'
import { FAULTS } from '../../simulator/faults.ts'
import { visaDirectory } from '../../simulator/providers/key-directory.ts'
import { syncFeeds } from '../../simulator/seed.ts'
import { atOnce } from '../support/helpers.ts'
import { hasSharedData, readShared } from '../support/shared-data.ts'
import type { Customer } from '../support/stack.ts'
import { useStack } from '../support/use-stack.ts'
import { createSigner, nowInSeconds, signerAlgorithms } from './signer.ts'

const stack = useStack()
const signers = signerAlgorithms.map(createSigner)
const agent = createSigner()
const schema = getDataSchema(tapVerify)
const listedWallet = `0x${'c3'.repeat(20)}`
let merchant: Customer

beforeAll(async () => {
  stack.simulator.state(visaDirectory).push({ kty: 7 }, agent.jwk, ...signers.map(({ jwk }) => jwk))
  merchant = await stack.createCustomer()
})

async function verify(request: object) {
  const { status, data, headers } = await merchant.post('/v1/tap/verify', request)
  expect(status).toBe(200)
  schema.parse(data)
  return { ...data, charged: headers.get('x-rs-charged-usd') }
}
const outcomeOf = async (request: object) => {
  const { decision, reasons } = await verify(request)
  return [decision, ...reasons].join(' ')
}

/** Serves a directory whose keys can be changed. */
function publish(keys: object[], host = `${randomUUID()}.example`) {
  const prefix = `${host}/.well-known/http-message-signatures-directory`
  stack.simulator.serve(prefix, () => Response.json({ keys }))
  return { origin: `https://${host}`, prefix, countFetches: () => stack.simulator.seen(prefix).length }
}

test('what cannot be screened is for review, and free', async () => {
  expect(await verify(agent.tap())).toMatchObject({
    decision: 'review',
    reasons: ['not_screened'],
    degraded: true,
    charged: '0.00',
    details: { signature_valid: true, screening: { agent_in_corpus: null } },
  })
  const records = [{ value: cast.badDomain }, { value: listedWallet }]
  await stack.admin('corpus/import', { kind: 'indicator', source: 'test', records })
  expect(await outcomeOf({ ...agent.tap(), wallet: cast.sanctionedWallet })).toBe('review not_screened')
  await syncFeeds(stack.admin, { feed: 'ofac' })
})

describe("Visa's protocol", () => {
  test.for(signerAlgorithms)('%s is accepted, and charged', async (algorithm) => {
    expect(await verify(signers[signerAlgorithms.indexOf(algorithm)]?.tap() ?? {})).toMatchObject({
      decision: 'accept',
      reasons: [],
      degraded: false,
      charged: '0.05',
      details: { algorithm, profile: 'visa-tap', signature_form: 'rfc9421', trusted_directory: true },
    })
  })

  test("the sample's form is accepted and labelled", async () => {
    const withQuery = { ...agent.tap({ sample: true, covered: { '"@path"': '/cart?id=1' } }), query: 'id=1' }
    for (const request of [agent.tap({ sample: true }), signers.at(-1)?.tap({ sample: true }) ?? {}, withQuery]) {
      expect(await verify(request)).toMatchObject({ decision: 'accept', details: { signature_form: 'visa-sample' } })
    }
    expect(await outcomeOf({ ...agent.tap({ sample: true }), path: '/pay' })).toBe('reject signature_invalid')
  })

  test("another implementation's signature is accepted", async () => {
    const key = await crypto.subtle.importKey('jwk', agent.privateJwk as JsonWebKey, 'Ed25519', false, ['sign'])
    const sign = async (text: Buffer) => Buffer.from(await crypto.subtle.sign('Ed25519', key, text))
    const { headers } = await httpbis.signMessage(
      {
        key: { id: agent.jwk.kid, alg: 'ed25519', sign },
        fields: ['@method', '@authority', '@path', '@query', '@target-uri', 'accept'],
        params: ['created', 'expires', 'keyid', 'alg', 'nonce', 'tag'],
        paramValues: { nonce: randomUUID(), tag: 'agent-payer-auth' },
      },
      { method: 'POST', url: 'https://shop.example/pay?a=1%202', headers: { Accept: ['text/html', '*/*'] } },
    )
    const request = { method: 'post', authority: 'Shop.Example:443', path: '/pay?a=1%202', headers, action: 'pay' }
    expect(await outcomeOf(request)).toBe('accept')
  })

  test('each departure from the profile has its reason', async () => {
    const now = nowInSeconds()
    const withParameters = (parameters: any) => agent.tap({ parameters })
    const cases: [string, object][] = [
      ['signature_missing', { ...agent.tap(), headers: {} }],
      ['signature_malformed', agent.tap({ headers: { 'Signature-Input': 'sig1=(' } })],
      ['signature_malformed', agent.tap({ headers: { Signature: 'other=:AAAA:' } })],
      ['signature_malformed', withParameters({ created: 'now' })],
      ['signature_invalid', agent.tap({ headers: { Signature: 'sig1=:AAAA:' } })],
      ['signature_invalid', { ...agent.tap(), authority: 'other.example' }],
      ['signature_invalid', { ...agent.tap(), path: '/admin/../cart' }],
      ['signature_invalid', createSigner().tap({ parameters: { keyid: agent.jwk.kid } })],
      ['unsupported_tag', withParameters({ tag: 'other' })],
      ['parameter_missing', withParameters({ nonce: undefined })],
      ['parameter_missing', withParameters({ expires: undefined })],
      ['component_not_covered', agent.tap({ covered: { '"@path"': undefined, '"@authority"': undefined } })],
      ['component_missing', agent.tap({ covered: { '"date"': 'today' } })],
      ['signature_expired', withParameters({ created: now - 100, expires: now - 1 })],
      ['signature_not_yet_valid', withParameters({ created: now + 600, expires: now + 700 })],
      ['window_too_long', withParameters({ created: now, expires: now + 481 })],
      ['window_too_long', withParameters({ created: 0, expires: 999_999_999_999_999 })],
      ['algorithm_mismatch', withParameters({ alg: 'hmac-sha256' })],
      ['unknown_key', createSigner().tap()],
      ['intent_mismatch', { ...agent.tap(), action: 'Pay' }],
      ['merchant_in_corpus', { ...agent.tap(), merchant_domain: `shop.${cast.badDomain}` }],
      ['wallet_in_corpus', { ...agent.tap(), wallet: listedWallet }],
      ['wallet_sanctioned', { ...agent.tap(), wallet: cast.sanctionedWallet }],
    ]
    const outcomes = await Promise.all(cases.map(([, request]) => outcomeOf(request)))
    expect(outcomes).toEqual(cases.map(([reason]) => `reject ${reason}`))
  })

  test('Content-Digest is computed again from the body', async () => {
    const body = '{"total":"12 €"}'
    const sign = (digest: string) =>
      agent.tap({ covered: { '"content-digest"': digest }, headers: { 'Content-Digest': digest } })
    const digest = `sha-256=:${createHash('sha256').update(body).digest('base64')}:`
    const request = sign(digest)
    expect(await outcomeOf({ ...request, body: body.replace('12', '1') })).toBe('reject content_digest_mismatch')
    expect(await verify({ ...request, body })).toMatchObject({ decision: 'accept', details: { body: 'signed' } })
    expect(await verify(sign(digest))).toMatchObject({
      decision: 'review',
      reasons: ['body_not_checked'],
      outcome: 'unknown',
      degraded: false,
    })
    expect(await outcomeOf({ ...sign('md5=:AAAA:'), body })).toBe('review body_not_checked')
  })

  test('bad input is a 400 that names the field', async () => {
    const changes = { authority: 'a.example/b', path: 'cart', headers: { a: 'b\n"@path": /' }, body: {}, wallet: 'x' }
    for (const [field, value] of Object.entries(changes)) {
      const { status, body } = await merchant.post('/v1/tap/verify', { ...agent.tap(), [field]: value })
      expect([status, body.error]).toEqual([400, expect.stringContaining(field)])
    }
    expect((await stack.post('/v1/tap/verify', agent.tap())).status).toBe(401)
    const broke = await stack.createCustomer({ credits_usd: 0 })
    expect((await broke.post('/v1/tap/verify', agent.tap())).status).toBe(402)
  })
})

describe('nonces', () => {
  test('one request sent 20 times at once is accepted once, also after eviction', async () => {
    const nonce = randomUUID()
    const request = agent.tap({ parameters: { nonce } })
    const outcomes = await atOnce(20, () => outcomeOf(request))
    expect(outcomes.toSorted()).toEqual(['accept', ...Array(19).fill('reject nonce_replayed')])

    await stack.evict('NonceObject', locateNonce(agent.thumbprint, nonce).shard)
    expect(new Set(await atOnce(20, () => outcomeOf(request)))).toEqual(new Set(['reject nonce_replayed']))
  })

  test('a retry under the Idempotency-Key of a call whose charge failed is no replay, and nothing else passes for one', async () => {
    const request = agent.tap()
    const retry = { 'idempotency-key': randomUUID() }
    const outage = `CREATE TRIGGER outage BEFORE INSERT ON ledger WHEN NEW.kind = 'charge' BEGIN SELECT RAISE(ABORT, 'down'); END`
    await stack.query('ACCOUNTS', outage)
    const failed = await merchant.post('/v1/tap/verify', request, retry)
    await stack.query('ACCOUNTS', 'DROP TRIGGER outage')
    expect(failed.status).toBe(500)

    const stranger = await stack.createCustomer()
    expect((await stranger.post('/v1/tap/verify', request, retry)).data.reasons).toEqual(['nonce_replayed'])
    expect(await outcomeOf(request)).toBe('reject nonce_replayed')
    const before = (await merchant.charges()).length
    const answers = await atOnce(5, () => merchant.post('/v1/tap/verify', request, retry))
    expect(answers.map(({ data }) => data.decision)).toEqual(Array(5).fill('accept'))
    expect(answers.filter(({ headers }) => !headers.has('idempotent-replayed'))).toHaveLength(1)
    expect(await merchant.charges()).toHaveLength(before + 1)
  })

  test('only a signature that verified spends one, and only for its own key', async () => {
    const parameters = { nonce: randomUUID() }
    const request = agent.tap({ parameters })
    expect(await outcomeOf({ ...request, path: '/other' })).toBe('reject signature_invalid')
    expect(await outcomeOf(signers[0]?.tap({ parameters }) ?? {})).toBe('accept')
    expect(await outcomeOf(request)).toBe('accept')
  })
})

describe('Web Bot Auth', () => {
  test('a directory that signs for itself is for review, in either form of the header', async () => {
    const { origin, countFetches } = publish([agent.jwk])
    const older = agent.bot(origin, {
      covered: { '"signature-agent";key="sig1"': undefined, '"signature-agent"': `"${origin}"` },
      headers: { 'Signature-Agent': `"${origin}"` },
    })
    for (const request of [agent.bot(origin), older]) {
      expect(await verify(request)).toMatchObject({
        decision: 'review',
        reasons: ['untrusted_directory'],
        charged: '0.05',
        details: { signature_valid: true, profile: 'web-bot-auth' },
      })
    }
    expect(countFetches()).toBe(1)

    const withoutNonce = agent.bot(origin, { parameters: { nonce: undefined } })
    expect(await outcomeOf(withoutNonce)).toBe('review untrusted_directory')
    expect(await outcomeOf(withoutNonce)).toContain('reject nonce_replayed')
    expect(await outcomeOf({ ...agent.bot(origin), action: 'pay' })).toContain('intent_mismatch')
    expect(await outcomeOf(agent.bot(origin, { parameters: { keyid: agent.jwk.kid } }))).toBe('reject unknown_key')
  })

  test('a listed agent, a directory that is not public https, and unusable keys are rejected', async () => {
    const listed = publish([agent.jwk], `agent.${cast.badDomain}`)
    expect(await outcomeOf(agent.bot(listed.origin))).toBe('reject untrusted_directory agent_in_corpus')
    expect(await outcomeOf(agent.bot(`https://down.${cast.badDomain}`))).toBe(
      'reject directory_unavailable agent_in_corpus',
    )

    stack.simulator.reset()
    for (const address of ['http://agent.example', stack.url.replace('http', 'https')]) {
      expect(await outcomeOf(agent.bot(address))).toBe('reject directory_refused')
    }
    expect(stack.simulator.seen()).toEqual([])

    expect(await outcomeOf(agent.bot(publish([agent.privateJwk]).origin))).toBe('reject key_refused')
    expect(await outcomeOf(agent.bot(publish([{ ...agent.jwk, exp: 1 }]).origin))).toBe('reject key_expired')
  })

  test.skipIf(!hasSharedData)("the RFC's test key is refused", async () => {
    const { d: _, ...key } = JSON.parse(readShared('protocols/rfc9421-appendix-b.json')).keys['test-key-ed25519']
    const request = agent.bot(publish([key]).origin, {
      parameters: { tag: 'agent-browser-auth', keyid: key.kid },
      covered: { '"@path"': '/cart' },
    })
    expect(await outcomeOf(request)).toBe('reject test_key')
  })

  test('a new key is picked up at once, and made-up ones cause no more fetches', async () => {
    const keys = [agent.jwk]
    const { origin, countFetches } = publish(keys)
    await verify(agent.bot(origin))
    const next = createSigner()
    keys.push(next.jwk)
    expect(await outcomeOf(next.bot(origin))).toBe('review untrusted_directory')
    const outcomes = await atOnce(10, () => outcomeOf(createSigner().bot(origin)))
    expect([new Set(outcomes), countFetches()]).toEqual([new Set(['reject unknown_key']), 2])
  })

  test('a failed fetch evicts nothing', async () => {
    const { origin, prefix, countFetches } = publish([agent.jwk])
    await verify(agent.bot(origin))
    stack.simulator.fail(prefix, '500')
    expect(await outcomeOf(createSigner().bot(origin))).toBe('review directory_unavailable')
    expect(await outcomeOf(agent.bot(origin))).toBe('review untrusted_directory')
    expect(countFetches()).toBe(2)
  })

  test('a directory that fails, redirects or is too large gives no verdict', async () => {
    const origins = FAULTS.map((fault) => {
      const { origin, prefix } = publish([agent.jwk])
      stack.simulator.fail(prefix, fault)
      return origin
    })
    const target = publish([agent.jwk])
    stack.simulator.serve('moved.example/', () => Response.redirect(`https://${target.prefix}`))
    origins.push('https://moved.example', publish(Array(101).fill(agent.jwk)).origin)
    for (const answer of await Promise.all(origins.map((origin) => verify(agent.bot(origin))))) {
      expect(answer).toMatchObject({
        decision: 'review',
        reasons: ['directory_unavailable'],
        degraded: true,
        charged: '0.00',
        details: { signature_valid: null },
      })
    }
    expect(target.countFetches()).toBe(0)
  })
})

test("the operator's list replaces Visa's directory, and nonces outlive a restart", async () => {
  const used = agent.tap()
  await verify(used)
  await stack.restart({ TAP_TRUSTED_DIRECTORIES: 'https://agent.example, https://keys.example/one.json' })
  expect(await outcomeOf(used)).toContain('reject nonce_replayed')

  const own = createSigner()
  publish([own.jwk], 'agent.example')
  for (const prefix of ['keys.example/', 'agent.example/uploads/']) {
    stack.simulator.serve(prefix, () => Response.json({ keys: [own.jwk] }))
  }
  for (const request of [own.bot('https://agent.example'), own.bot('https://keys.example/one.json'), own.tap()]) {
    expect(await outcomeOf(request)).toBe('accept')
  }
  const others = [agent.tap(), own.bot('https://keys.example/two.json'), own.bot('https://agent.example/uploads/k')]
  for (const request of others) expect(await outcomeOf(request)).toBe('review untrusted_directory')
})
