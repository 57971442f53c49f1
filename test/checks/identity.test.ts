import { beforeEach, describe, expect, test } from 'vitest'
import { services } from '../../shared/checks/identity/services.ts'
import { sha256Hex } from '../../shared/platform/vault.ts'
import { cast } from '../../simulator/cast.ts'
import { xposedOrNotKey } from '../../simulator/providers/breaches.ts'
import { eventually, findTraces } from '../support/helpers.ts'
import { hasSharedData, readShared } from '../support/shared-data.ts'
import type { Customer } from '../support/stack.ts'
import { useStack } from '../support/use-stack.ts'

const exposed = { email: cast.exposedEmail }
const clean = { email: cast.cleanEmail }
const cardNumber = '4'.padEnd(16, '1')

describe('with every provider and the demo corpus', () => {
  const stack = useStack({ seed: true })
  let customer: Customer
  beforeEach(async () => {
    customer = await stack.createCustomer()
  })
  const replay = (host: string, file: string) =>
    stack.simulator.serve(host, () => new Response(readShared(`providers/${file}`)))

  test('breach lists each breach, and a 404 from HIBP is clean', async () => {
    const { data, headers } = await customer.check('breach', { email: ' Pat@Example.COM ' })
    expect(data).toMatchObject({
      ...exposed,
      record_type: 'credential_exposure',
      breach_count: 2,
      valid_for_seconds: 604_800,
      outcome: 'flagged',
    })
    expect(data.breaches).toContainEqual({
      name: 'Dropbox',
      domain: 'dropbox.com',
      breach_date: '2012-07-01',
      data_classes: ['Email addresses', 'Passwords'],
      is_verified: true,
    })
    expect(headers.get('x-rs-charged-usd')).toBe('0.10')
    expect((await customer.check('breach', clean)).data).toMatchObject({
      breach_count: 0,
      valid_for_seconds: 43_200,
      outcome: 'clean',
    })
  })

  test('infostealer passes on none of the passwords that the provider sends along', async () => {
    const { data } = await customer.check('infostealer', exposed)
    expect(data).toMatchObject({ found: true, stealer_count: 1, valid_for_seconds: 604_800 })
    expect(data.stealers).toEqual([
      {
        date_compromised: expect.any(String),
        computer_name: 'DESKTOP-EXAMPLE',
        operating_system: 'Windows 11 Pro',
        malware_path: '',
        total_corporate_services: 3,
        total_user_services: 41,
      },
    ])
    expect((await customer.check('infostealer', clean)).data).toMatchObject({ found: false, valid_for_seconds: 21_600 })
    expect((await customer.info()).credits_usd).toBe(99)
  })

  test('sim-swap echoes the number as sent, also from the cache', async () => {
    const first = (await customer.check('sim-swap', { phone: '+1 (202) 555-0143' })).data
    const second = (await customer.check('sim-swap', { phone: cast.swappedPhone })).data
    expect(first).toMatchObject({
      phone: '+1 (202) 555-0143',
      swapped: true,
      carrier: 'Example Mobile',
      valid_for_seconds: 86_400,
    })
    expect(second).toMatchObject({ phone: cast.swappedPhone, observed_at: first.observed_at })
    expect((await customer.check('sim-swap', { phone: cast.cleanPhone })).data).toMatchObject({
      swapped: false,
      swap_timestamp: '',
      valid_for_seconds: 900,
    })
    expect((await customer.check('sim-swap', { phone: '202-555-0143' })).body.error).toMatch(
      /^phone must start with \+/,
    )
  })

  test('sim-swap is a 503 when the carrier is silent, which is neither charged nor kept', async () => {
    for (const _ of [1, 2]) expect((await customer.check('sim-swap', { phone: cast.silentPhone })).status).toBe(503)
    expect(stack.simulator.seen('twilio')).toHaveLength(2)
    expect(await customer.charges()).toEqual([])
  })

  test.each([
    [200, { valid: true, sim_swap: { error_code: 60620 } }, false],
    [400, { code: 60620, status: 400 }, false],
    [200, { valid: true, sim_swap: { error_code: null } }, true],
  ])("after Twilio's %i with %j, retryable is %s", async (status, body, retryable) => {
    stack.simulator.fail('twilio', { status, body })
    const answer = await customer.check('sim-swap', { phone: cast.cleanPhone })
    expect([answer.status, answer.body.retryable, answer.headers.has('retry-after')]).toEqual([
      503,
      retryable,
      retryable,
    ])
  })

  test("Hudson Rock's counts are read from strings too", async () => {
    stack.simulator.fail('hudsonrock', { status: 200, body: { total: '234', employees: '14' } })
    const [vendor] = (await customer.check('supply-chain', { vendor_domains: ['counted.example'] })).data.results
    expect(vendor).toMatchObject({ infostealer_found: true, infostealer_count: 234 })
  })

  test.skipIf(!hasSharedData)("Hudson Rock's recording is read", async () => {
    replay('cavalier.hudsonrock.com/', 'hudson-rock/search-by-email-2026-09.json')
    expect((await customer.check('infostealer', clean)).data.stealers).toMatchObject([{ total_user_services: 120 }])
  })

  test('session-risk gives the live sessions, most severe first', async () => {
    const { data } = await customer.check('session-risk', exposed)
    expect(data).toMatchObject({
      found: true,
      session_count: 3,
      highest_severity: 'CRITICAL',
      action_required: expect.any(String),
    })
    expect(data.sessions.map((one) => [one.domain, one.service_category, one.severity])).toEqual([
      ['console.aws.amazon.com', 'cloud_console', 'CRITICAL'],
      ['github.com', 'code_repository', 'CRITICAL'],
      ['slack.com', 'productivity', 'MEDIUM'],
    ])
    const none = (await customer.check('session-risk', clean)).data
    expect(none).toMatchObject({ found: false, highest_severity: null, record_type: 'credential_exposure' })
    expect(none).not.toHaveProperty('action_required')
  })

  test('oauth-watchlist joins breached apps and stolen tokens, and reads the corpus live', async () => {
    expect(services.filter((service) => service.revokeUrl?.startsWith('https://')).length).toBeGreaterThanOrEqual(30)
    expect((await customer.check('oauth-watchlist', exposed)).data).toMatchObject({
      matched_count: 1,
      matched_apps: [{ app: 'Dropbox', source: 'breach_history', revoke_url: expect.stringContaining('dropbox.com') }],
      stolen_token_count: 3,
      highest_severity: 'CRITICAL',
    })

    const email = 'newly-robbed@example.net'
    expect((await customer.check('oauth-watchlist', { email })).data.highest_severity).toBe('NONE')
    await stack.admin('corpus/import', {
      kind: 'session',
      source: 'late',
      records: [{ email, domain: 'acme.okta.com', session_type: 'cookie' }],
    })
    expect((await customer.check('oauth-watchlist', { email })).data.highest_severity).toBe('HIGH')
    expect(stack.simulator.seen('hibp')).toHaveLength(2)
  })

  test('identity-graph decrypts the linked identifiers', async () => {
    expect((await customer.check('identity-graph', exposed)).data).toMatchObject({
      found: true,
      correlated_identifiers: 2,
      correlated_phones: [cast.swappedPhone],
      correlated_domains: ['pat.example'],
      sources: ['demo'],
    })
    expect((await customer.check('identity-graph', clean)).data).not.toHaveProperty('recommendation')
  })

  test('cards that are known by a shorter BIN do not clear a longer one', async () => {
    const customer = await stack.createCustomer()
    const ask = async (bin: string) => (await customer.check('card-exposure', { bin })).data
    expect(await ask('41111111')).toMatchObject({ bin_exposed_card_count: 0, outcome: 'unknown' })
    expect(await ask('41111211')).toMatchObject({ bin_exposed_card_count: 0, outcome: 'clean' })
  })

  test('card-exposure answers only what was asked', async () => {
    const members = async (body: object) => {
      const { degraded, checked_at, consulted, outcome, ...own } = (await customer.check('card-exposure', body)).data
      return own
    }
    expect(await members({ pan_hash: sha256Hex(cardNumber) })).toEqual({
      card_exposed: true,
      last4: '1111',
      first_seen: expect.any(String),
    })
    expect(await members({ pan_hash: sha256Hex('other'), bin: '555555' })).toEqual({
      card_exposed: false,
      bin_exposed_card_count: 0,
      bin_last_seen: null,
    })
    expect(await members({ bin: '411111' })).toEqual({ bin_exposed_card_count: 1, bin_last_seen: expect.any(String) })
  })

  test.each([{}, { pan_hash: cardNumber }, { bin: cardNumber }, { pan: cardNumber }, { pan_hash: 'A'.repeat(64) }])(
    'card-exposure refuses %j without repeating it',
    async (body) => {
      const { status, body: reply } = await customer.check('card-exposure', body)
      expect(status).toBe(400)
      expect(reply.error).toMatch(/pan_hash|bin/)
      expect(reply.error).not.toContain(cardNumber)
    },
  )

  test.skipIf(!hasSharedData)("HIBP's recordings are read", async () => {
    replay('haveibeenpwned.com/', 'hibp/breaches.json')
    const { data } = await customer.check('breach', clean)
    expect(data.breach_count).toBe(8)
    expect(data.breaches[0]).toMatchObject({ name: '000webhost', domain: '000webhost.com', is_verified: true })

    replay('haveibeenpwned.com/', 'hibp/breaches-by-domain.json')
    const [vendor] = (await customer.check('supply-chain', { vendor_domains: ['adobe.com'] })).data.results
    expect(vendor).toMatchObject({ breach_names: ['Adobe'], breached_accounts: 152_445_165 })
  })

  test.skipIf(!hasSharedData).each([
    [
      'swapped',
      { status: 200, data: { swapped: true, swap_timestamp: '2020-04-27T10:18:50Z', carrier: 'Vodafone UK' } },
    ],
    ['swapped-no-date', { status: 200, data: { swapped: true, swap_timestamp: '' } }],
    ['not-swapped', { status: 200, data: { swapped: false } }],
    ['invalid-number', { status: 503, body: { error: expect.stringContaining('not a valid number') } }],
  ])("Twilio's recording %s is read", async (name, expected) => {
    replay('lookups.twilio.com/', `twilio/sim-swap-${name}.json`)
    expect(await customer.check('sim-swap', { phone: '+447700900123' })).toMatchObject(expected)
  })

  test('no file or log holds a key, or an email, phone or card hash that was checked or imported', async () => {
    const receiver = 'receiver.example/hook'
    stack.simulator.serve(receiver, () => new Response())
    await customer.post('/v1/webhook/configure', { webhook_url: `https://${receiver}` })
    const requests = {
      breach: exposed,
      'identity-graph': exposed,
      'sim-swap': { phone: cast.swappedPhone },
      'card-exposure': { pan_hash: sha256Hex(cardNumber), cardNumber },
    }
    for (const [name, body] of Object.entries(requests))
      await customer.check(name, body, { 'idempotency-key': `${name} ${cast.exposedEmail}` })
    await eventually(() => stack.simulator.seen(receiver).length).toBe(4)

    const personal = [
      cast.exposedEmail,
      cast.cleanEmail,
      cast.swappedPhone.slice(2),
      cardNumber,
      sha256Hex(cardNumber),
      sha256Hex(cast.exposedEmail),
    ]
    // The account's id is stored, which shows that the search can find something.
    expect(await findTraces(stack, [...personal, customer.key.slice(16), customer.id])).toEqual([customer.id])
  })
})

describe('without an HIBP key or a corpus', () => {
  const stack = useStack({ settings: { HIBP_API_KEY: '' } })
  const check = async (name: string, body: object) => (await stack.createCustomer()).check(name, body)
  const reply = (status: number, body: object) =>
    stack.simulator.serve('api.xposedornot.com/', () => Response.json(body, { status }))

  test('breach asks XposedOrNot', async () => {
    const { data } = await check('breach', exposed)
    expect(data.breaches[1]).toMatchObject({
      name: 'Dropbox',
      domain: 'dropbox.com',
      breach_date: '2012-07-01',
      is_verified: true,
    })
    expect(data.consulted).toMatchObject([{ source: 'xposedornot', status: 'ok' }])
    expect((await check('breach', clean)).data.breach_count).toBe(0)
  })

  test.each([
    [404, { Error: 'No breaches found' }],
    [404, { Error: 'Not found', status: 'failed' }],
    [404, { Error: 'Not found' }],
    [200, { Error: 'Not found', status: 'failed' }],
    [200, { breaches: [] }],
  ])('its %i with %j is not clean', async (status, body) => {
    reply(status, body)
    expect((await check('breach', clean)).status).toBe(502)
  })

  test.each(["o'neil@example.org", 'zoë@example.org', 'sam@example.xn--p1ai', 'sam@пример.рф'])(
    '%s, which it cannot search, gets no verdict',
    async (email) => {
      const { status, body } = await check('breach', { email })
      expect([status, body.code, body.retryable]).toEqual([502, 'no_verdict', false])
      expect(body.error).toContain('cannot search')
      expect(stack.simulator.seen()).toEqual([])
    },
  )

  test.skipIf(!hasSharedData)('its recording, with names alone, is read', async () => {
    reply(200, JSON.parse(readShared('providers/xposedornot/check-email-found.json')))
    expect((await check('breach', clean)).data).toMatchObject({
      breach_count: 9,
      breaches: expect.arrayContaining([expect.objectContaining({ name: 'Tesco' })]),
    })
  })

  test('oauth-watchlist keeps its breach half, and is free when that finds nothing', async () => {
    const [found, empty] = [await check('oauth-watchlist', exposed), await check('oauth-watchlist', clean)]
    expect(found.data).toMatchObject({ degraded: true, matched_count: 1, valid_for_seconds: 300 })
    expect(empty.data).toMatchObject({
      degraded: true,
      outcome: 'unknown',
      recommendation: expect.stringMatching(/^No verdict/),
    })
    expect([found, empty].map(({ headers }) => headers.get('x-rs-charged-usd'))).toEqual(['0.30', '0.00'])
  })

  test('commercial use turns XposedOrNot off, unless it is licensed', async () => {
    await stack.restart({ COMMERCIAL_USE: 'true' })
    expect((await check('breach', clean)).body.error).toMatch(/HIBP_API_KEY.*LICENSED_SOURCES.*cannot help/)
    expect(stack.simulator.seen()).toEqual([])
    await stack.restart({ LICENSED_SOURCES: 'virustotal, xposedornot' })
    expect((await check('breach', clean)).status).toBe(200)
  })

  test('its paid key selects the paid API, also in commercial use', async () => {
    await stack.restart({ COMMERCIAL_USE: 'true', LICENSED_SOURCES: '', ...xposedOrNotKey })
    expect((await check('breach', exposed)).data.breaches[1]).toMatchObject({
      name: 'Dropbox',
      domain: 'dropbox.com',
      breach_date: '2012-07-01',
      data_classes: ['Email addresses', 'Passwords'],
    })
    expect((await check('breach', clean)).data.outcome).toBe('clean')
    stack.simulator.fail('xposedornot', { status: 404, body: { Error: 'Not found' } }, { times: 1 })
    expect((await check('breach', clean)).data.outcome).toBe('clean')
    stack.simulator.fail('xposedornot', { status: 404, body: { detail: { status: 'error' } } })
    expect((await check('breach', clean)).status).toBe(502)
  })
})
