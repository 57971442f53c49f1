import { afterAll, beforeAll, beforeEach, describe, expect, inject, test } from 'vitest'
import { DAY, HOUR, MINUTE, SECOND } from '../../shared/platform/time.ts'
import { randomHex } from '../../shared/platform/vault.ts'
import { cast } from '../../simulator/cast.ts'
import { eventually } from '../support/helpers.ts'
import { registerReceiver } from '../support/receiver.ts'
import { replaceWorker } from '../support/replace-worker.ts'
import { type Customer, type Stack, startStack } from '../support/stack.ts'
import { loadBuild, useStack } from '../support/use-stack.ts'
import {
  createWatch,
  drainEvents,
  HIBP_ACCOUNTS,
  listChanges,
  listEvents,
  listPaid,
  makeStaff,
  serveBreaches,
} from './support.ts'

const LONG = { timeout: 180_000 }

describe('as time passes', () => {
  let stack: Stack
  beforeAll(async () => {
    const build = await replaceWorker(await loadBuild(), 'redshank-watches', 'test/watches/clocked-watches.ts')
    stack = await startStack(build, { migratedState: inject('migratedState') })
  })
  beforeEach(() => stack.simulator.reset())
  afterAll(() => stack.stop())

  async function pass(customer: Customer, ms: number) {
    const objects: any = await stack.getMiniflare().getDurableObjectNamespace('WATCHES', 'redshank-jobs')
    await objects.get(objects.idFromName(customer.id)).pass(ms)
  }

  /** Skips the pauses between the tries of a run. */
  const hurry = (customer: Customer, watch: { get(): Promise<any> }) =>
    eventually(async () => {
      await pass(customer, 5 * SECOND)
      return watch.get()
    }).toMatchObject({ state: 'idle' })

  test('a watch runs again after its interval, and takes nothing older from the cache', async () => {
    const customer = await stack.createCustomer()
    const [email = ''] = makeStaff(1)
    const known = serveBreaches(stack, { [email]: ['Old'] })
    await customer.check('breach', { email })
    const watch = await createWatch(customer, { subjects: [email], every: 'hour' })
    await watch.idle()
    expect(stack.simulator.seen(HIBP_ACCOUNTS)).toHaveLength(1)

    known[email] = ['Old', 'New']
    await pass(customer, 50 * MINUTE)
    expect(await watch.get()).toMatchObject({ runs: 1, state: 'idle' })
    await pass(customer, 11 * MINUTE)
    expect(await watch.until({ runs: 2 })).toMatchObject({ open_findings: 2, spent_usd: 0.2 })

    await watch.update({ paused: true })
    await pass(customer, 2 * HOUR)
    known[email] = ['Old', 'New', 'Newer']
    const later = await createWatch(customer, { subjects: [email], every: 'hour' })
    expect((await later.idle()).open_findings).toBe(3)
    expect(await watch.get()).toMatchObject({ runs: 2, paused_reason: 'requested' })
  })

  test('an outage resolves nothing, costs nothing and is never clean, and is made up for later', async () => {
    const customer = await stack.createCustomer()
    const staff = makeStaff(2)
    const known = serveBreaches(stack, { [staff[0] ?? '']: ['Old'] })
    const watch = await createWatch(customer, { subjects: staff })
    await watch.idle()
    const [finding] = await watch.findings()

    stack.simulator.reset()
    stack.simulator.fail('hibp', '500')
    await customer.post('/v1/watches/run', { watch_id: watch.id })
    await hurry(customer, watch)
    expect(await watch.get()).toMatchObject({ runs: 2, spent_usd: 0.2, progress: { unknown: 2, clean: 0 } })
    expect(stack.simulator.seen('hibp')).toHaveLength(2 * 4)
    expect(await watch.findings()).toEqual([finding])
    expect((await watch.results()).map(({ detail }) => detail)).toEqual(
      Array(2).fill(expect.stringContaining('Have I Been Pwned')),
    )
    expect(await listPaid(customer)).toHaveLength(2)

    stack.simulator.reset()
    serveBreaches(stack, known)
    await pass(customer, 16 * MINUTE)
    await watch.until({ runs: 2, spent_usd: 0.4, progress: { flagged: 1, clean: 1 } })
  })

  test('what a retry cannot mend is not tried again', async () => {
    const customer = await stack.createCustomer()
    const watch = await createWatch(customer, { checks: ['session-risk'], subjects: makeStaff(2) })
    expect(watch.created.warnings).toEqual([expect.stringContaining('an import of session records')])
    expect(await watch.until({ state: 'idle' }, 30_000)).toMatchObject({ spent_usd: 0, progress: { unknown: 2 } })
  })

  test('a watch without credit goes on by itself after a top-up, and has told of its pause once', async () => {
    const customer = await stack.createCustomer({ credits_usd: 0.1 })
    const receiver = await registerReceiver(stack, customer)
    const watch = await createWatch(customer, { subjects: makeStaff(2) })
    await watch.until({ paused_reason: 'no_credit' })
    await pass(customer, 16 * MINUTE)
    await receiver.waitFor(1)
    await watch.until({ paused_reason: 'no_credit' })
    await stack.admin('credits/grant', { customer_id: customer.id, amount_usd: 1, reference: 'more' })
    await pass(customer, 16 * MINUTE)
    await watch.idle()
    await receiver.waitFor(2)
    expect((await drainEvents(stack, customer, receiver)).map(({ type }) => type)).toEqual([
      'watch.paused',
      'watch.completed',
    ])
  })

  test('a revoked key pauses its watch, and an audit at its limit stays paused in the next month', async () => {
    const owner = await stack.createCustomer()
    const { api_key, key_id } = (await owner.post('/v1/account/keys/create')).data
    const request = { checks: ['breach'], subjects: makeStaff(1), every: 'day' }
    const { watch_id } = (await stack.post('/v1/watches/create', request, { 'x-rs-api-key': api_key })).data
    const read = async () => (await owner.post('/v1/watches/get', { watch_id })).data
    const audit = await createWatch(owner, { subjects: makeStaff(2), every: 'once', monthly_limit_usd: 0.1 })
    await audit.until({ paused_reason: 'limit_reached' })
    await eventually(read).toMatchObject({ runs: 1 })
    await owner.post('/v1/account/keys/revoke', { key_id })
    await pass(owner, 32 * DAY)
    await eventually(read).toMatchObject({ paused_reason: 'invalid_key', spent_usd: 0.1 })
    expect(await audit.get()).toMatchObject({ paused_reason: 'limit_reached', spent_usd: 0.1 })
  })
})

describe('in real time', () => {
  const stack = useStack({ seed: true })
  const load = (kind: string, ...records: object[]) =>
    stack.admin('corpus/import', { kind, source: `log-${randomHex(4)}`, records })
  const sessionOf = (email: string, domain = 'mail.example') => ({
    email,
    domain,
    session_type: 'cookie',
    cookie_name: 'sid',
  })

  test('an imported record has the checks of the corpus run for its subject alone, once', async () => {
    const customer = await stack.createCustomer()
    const receiver = await registerReceiver(stack, customer)
    const [ann = '', bob = ''] = makeStaff(2)
    const wallet = `0x${randomHex(20)}`
    const subjects = [{ value: ann, ref: 'E-7' }, bob, 'vendor.example', wallet]
    const checks = ['breach', 'session-risk', 'ransomware-risk', 'nhi-exposure', 'wallet-risk']
    const watch = await createWatch(customer, { checks, subjects })
    const audit = await createWatch(customer, { checks: ['session-risk'], subjects: [ann], every: 'once' })
    await Promise.all([watch.idle(), audit.idle()])
    const before = (await listPaid(customer)).length

    await load('session', sessionOf(ann), sessionOf('stranger@example.net'))
    await load('victim', { domain: 'vendor.example', group: 'ExampleLocker', discovered: new Date().toISOString() })
    await load('machine_credential', {
      domain: 'ci.vendor.example',
      type: 'npm_token',
      fingerprint: `sha256:${randomHex(8)}`,
    })
    await load('indicator', { value: wallet.toUpperCase().replace('0X', '0x') })
    await eventually(() =>
      listChanges(receiver, 'added')
        .map(({ check, ref }) => [check, ref])
        .sort(),
    ).toEqual([
      ['nhi-exposure', null],
      ['ransomware-risk', null],
      ['session-risk', 'E-7'],
      ['wallet-risk', null],
    ])

    // As after a crash between telling the watch and moving the cursor.
    await stack.query('ACCOUNTS', 'UPDATE watch_cursors SET position = 0')
    await stack.runScheduled()
    await load('session', sessionOf(bob))
    await eventually(() => listChanges(receiver, 'added')).toHaveLength(5)
    expect(await listPaid(customer)).toHaveLength(before + 5)
    expect(await audit.findings()).toEqual([])
  })

  test('after DATA_KEY has changed, findings keep their ids and imports still reach the watch', async () => {
    const customer = await stack.createCustomer()
    const [email = ''] = makeStaff(1)
    const watch = await createWatch(customer, {
      checks: ['breach', 'session-risk'],
      subjects: [email, cast.exposedEmail],
    })
    await watch.idle()
    const ids = async () => (await watch.findings()).map(({ finding_id }) => finding_id).sort()
    const before = await ids()
    await stack.restart({ DATA_KEY: randomHex(32), DATA_KEY_PREVIOUS: stack.getSettings().DATA_KEY })
    await watch.runAgain()
    expect(await ids()).toEqual(before)
    await stack.runScheduled()
    await load('session', sessionOf(email))
    await eventually(ids).toHaveLength(before.length + 1)
    expect((await watch.update({ add: [email] })).subject_count).toBe(2)
  })

  test('killed in mid-run, each pair is charged once and each change told once', LONG, async () => {
    const customer = await stack.createCustomer()
    const receiver = await registerReceiver(stack, customer)
    const staff = makeStaff(120)
    const known = serveBreaches(stack)
    const watch = await createWatch(customer, { subjects: staff })
    await watch.idle()
    for (const email of staff) known[email] = ['New']
    await customer.post('/v1/watches/run', { watch_id: watch.id })

    for (const paid of [130, 185]) {
      await expect
        .poll(async () => (await listPaid(customer)).length, { interval: 5, timeout: 60_000 })
        .toBeGreaterThan(paid)
      await stack.restart()
      // However long the service was down, the answers that the watch has paid for are still there.
      await stack.query('ACCOUNTS', 'DELETE FROM answers WHERE expires_at < ?', Date.now() + 365 * DAY)
    }
    // Nobody asks for the watch, so only its alarm can have brought it back.
    await eventually(async () => (await listPaid(customer)).length).toBeGreaterThanOrEqual(240)
    expect(await watch.idle()).toMatchObject({ runs: 2, spent_usd: 24, progress: { flagged: 120 } })
    expect(await listPaid(customer)).toHaveLength(240)
    await eventually(async () => {
      await stack.runScheduled()
      return listChanges(receiver, 'added')
        .map(({ subject }) => subject)
        .sort()
    }).toEqual(staff.toSorted())
    expect(listEvents(receiver, 'watch.completed')).toHaveLength(1)
  })

  // Hudson Rock's own budget has the shortest window that is shared: 50 requests in 10 seconds.
  test(
    'under a tight budget a run ends whole, sends nothing beyond its half, and lets a live call through',
    LONG,
    async () => {
      await stack.restart({ PROVIDER_LIMITS: '' })
      const customer = await stack.createCustomer()
      const times: number[] = []
      stack.simulator.fail('hudsonrock', '500', {
        when: ({ url }) => url.search.includes('person') && times.push(Date.now()) < 0,
      })
      const watch = await createWatch(customer, { checks: ['infostealer'], subjects: makeStaff(60), every: 'once' })
      expect(watch.created.estimated_seconds).toBe(20)
      await eventually(() => times.length).toBeGreaterThanOrEqual(25)
      expect((await customer.check('infostealer', { email: cast.exposedEmail })).status).toBe(200)

      expect(await watch.idle()).toMatchObject({ runs: 1, spent_usd: 30, progress: { clean: 60 } })
      expect(times).toHaveLength(60)
      // A request reaches the simulator a little after it is counted, and later on a busy machine.
      expect(times.filter((at, index) => (times[index + 25] ?? Number.POSITIVE_INFINITY) - at < 8 * SECOND)).toEqual([])
    },
  )
})
