import { describe, expect, test } from 'vitest'
import { cast } from '../../simulator/cast.ts'
import { findTraces } from '../support/helpers.ts'
import { registerReceiver } from '../support/receiver.ts'
import { useStack } from '../support/use-stack.ts'
import { createWatch, drainEvents, listChanges, listEvents, listPaid, makeStaff, serveBreaches } from './support.ts'

const stack = useStack({ seed: true })

test('an audit is charged as its calls would be, and tells only that it has ended', async () => {
  const customer = await stack.createCustomer()
  const receiver = await registerReceiver(stack, customer)
  const subjects = [{ value: ' Pat <PAT@example.com>', ref: 'E-1' }, cast.cleanEmail, 'nobody', cast.exposedEmail]
  const watch = await createWatch(customer, { checks: ['breach', 'session-risk'], subjects, every: 'once' })
  expect(watch.created).toMatchObject({
    subject_count: 2,
    cost_per_run_usd: 0.8,
    rejected: [{ index: 2, reason: expect.stringContaining('The subject') }],
    duplicates: [{ index: 3, same_as: 0 }],
    warnings: [],
  })

  const progress = { total: 4, flagged: 2, clean: 2, unknown: 0, pending: 0 }
  expect(await watch.idle()).toMatchObject({ runs: 1, progress, spent_usd: 0.8, next_run_at: null })
  expect((await customer.info()).credits_usd).toBe(99.2)
  expect(
    (await watch.results()).map(({ subject, ref, check, outcome }) => [subject, ref, check, outcome]).sort(),
  ).toEqual([
    [cast.exposedEmail, 'E-1', 'breach', 'flagged'],
    [cast.exposedEmail, 'E-1', 'session-risk', 'flagged'],
    [cast.cleanEmail, null, 'breach', 'clean'],
    [cast.cleanEmail, null, 'session-risk', 'clean'],
  ])
  const findings = await watch.findings()
  expect(findings[0]).toMatchObject({ check: 'session-risk', subject: cast.exposedEmail, ref: 'E-1', status: 'open' })
  expect(findings.at(-1)).toMatchObject({ check: 'breach', title: expect.stringContaining('Dropbox') })
  await receiver.waitFor(1)
  expect(await drainEvents(stack, customer, receiver)).toMatchObject([
    { type: 'watch.completed', payload: { watch_id: watch.id, progress } },
  ])
})

test('every check that can be watched gives findings for what is exposed', async () => {
  const customer = await stack.createCustomer()
  const { body } = await customer.post('/v1/watches/create', { checks: ['?'], subjects: ['x'] })
  const checks: string[] = body.error.replace(/.*one of: |\.$/g, '').split(', ')
  expect(checks.length).toBeGreaterThanOrEqual(13)
  const subjects = [cast.exposedEmail, cast.swappedPhone, cast.exposedDomain, cast.sanctionedWallet]
  const watch = await createWatch(customer, { checks, subjects })
  expect((await watch.idle()).progress).toMatchObject({ total: checks.length, unknown: 0 })
  const flagged = (await watch.results()).filter(({ outcome }) => outcome === 'flagged').map(({ check }) => check)
  const first = await watch.findings()
  expect(new Set(first.map(({ check }) => check))).toEqual(new Set(flagged))
  expect(flagged.length).toBeGreaterThanOrEqual(12)

  await watch.runAgain()
  const summarise = ({ finding_id, status, first_seen }: any) => [finding_id, status, first_seen]
  expect((await watch.findings()).map(summarise).sort()).toEqual(first.map(summarise).sort())
}, 120_000)

test('a dry run tells the price and the time, and starts nothing', async () => {
  const customer = await stack.createCustomer()
  const request = { checks: ['breach', 'domain'], subjects: makeStaff(300), dry_run: true }
  expect((await customer.post('/v1/watches/create', request)).data).toMatchObject({
    watch_id: null,
    cost_per_run_usd: 30,
    estimated_seconds: 30,
    warnings: [expect.stringContaining('domain has nothing to check')],
  })
  expect((await customer.post('/v1/watches/list')).data.watches).toEqual([])
  expect(stack.simulator.seen('hibp')).toEqual([])
})

test('a later run tells each change once, and a dismissed finding stays away', async () => {
  const customer = await stack.createCustomer()
  const receiver = await registerReceiver(stack, customer)
  const [ann = '', bob = ''] = makeStaff(2)
  const known = serveBreaches(stack, { [ann]: ['Kept', 'Gone', 'Dismissed'] })
  const watch = await createWatch(customer, { subjects: [ann, bob] })
  await watch.idle()
  const read = async (name: string) => (await watch.findings()).find(({ title }) => title.includes(name))
  const [kept, gone, dismissed] = [await read('Kept'), await read('Gone'), await read('Dismissed')]
  const mark = ({ finding_id }: any, status: string) =>
    customer.post('/v1/findings/update', { finding_ids: [finding_id], status })
  await mark(dismissed, 'dismissed')
  await mark(kept, 'acknowledged')

  Object.assign(known, { [ann]: ['Kept'], [bob]: ['New'] })
  await watch.runAgain()
  await watch.runAgain()
  expect(await read('Kept')).toMatchObject({ finding_id: kept.finding_id, status: 'acknowledged' })
  expect((await read('Kept')).last_seen > kept.last_seen).toBe(true)
  expect(await read('Gone')).toMatchObject({ status: 'resolved', last_seen: gone.last_seen })
  expect((await mark(gone, 'open')).data).toEqual({ updated: 0, skipped: [gone.finding_id] })

  known[ann] = ['Kept', 'Gone', 'Dismissed']
  await watch.runAgain()
  expect(await read('Dismissed')).toMatchObject({ status: 'dismissed' })
  await receiver.waitFor(3)
  await drainEvents(stack, customer, receiver)
  expect(listChanges(receiver, 'resolved')).toMatchObject([{ finding_id: gone.finding_id }])
  expect(listChanges(receiver, 'added')).toMatchObject([
    { subject: bob },
    { finding_id: gone.finding_id, status: 'open' },
  ])
  expect(listEvents(receiver, 'finding')).toEqual([])
  expect(await listPaid(customer)).toHaveLength(8)

  const { days } = (await customer.post('/v1/findings/history', { days: 3 })).data
  expect([days[0].open, days[2].open, (await watch.get()).open_findings]).toEqual([0, 2, 2])
})

test('many changes are split over events that lose none, and pages lose none either', async () => {
  const customer = await stack.createCustomer()
  const receiver = await registerReceiver(stack, customer)
  const staff = makeStaff(3)
  const known = serveBreaches(stack)
  const watch = await createWatch(customer, { subjects: staff })
  await watch.idle()
  for (const email of staff)
    known[email] = Array.from({ length: 50 }, (_, index) => `Site${index} ${2000 + (index % 27)}`)
  await watch.runAgain()
  await expect.poll(() => listChanges(receiver, 'added').length, { timeout: 45_000 }).toBe(150)
  expect(listEvents(receiver, 'watch.changed').filter((event) => event.shortened)).toEqual([])

  const paged = []
  for (let cursor: string | null | undefined; cursor !== null; ) {
    const { data } = await customer.post('/v1/findings/list', { limit: 40, cursor })
    paged.push(...data.findings)
    cursor = data.next_cursor
  }
  expect(paged).toEqual(await watch.findings())
  const ranks = paged.map(({ severity }) => ['CRITICAL', 'HIGH', 'MEDIUM', 'LOW'].indexOf(severity))
  expect(ranks).toEqual(ranks.toSorted())
  expect(await watch.findings({ severity: paged[0].severity })).toEqual(
    paged.filter(({ severity }) => severity === paged[0].severity),
  )
})

test('added subjects are checked at once and alone, and removed ones take their findings along', async () => {
  const customer = await stack.createCustomer()
  const watch = await createWatch(customer, { subjects: [cast.cleanEmail] })
  await watch.idle()
  const changed = await watch.update({ add: [cast.exposedEmail, { value: cast.cleanEmail, ref: 'Sam' }, '?'] })
  expect(changed).toMatchObject({ subject_count: 2, rejected: [{ index: 2 }] })
  expect(await watch.idle()).toMatchObject({ runs: 1, spent_usd: 0.2, open_findings: 2 })

  expect(await watch.update({ remove: ['PAT@example.com'] })).toMatchObject({ subject_count: 1, open_findings: 0 })
  expect(await watch.results()).toMatchObject([{ subject: cast.cleanEmail, ref: 'Sam' }])
  const refusal = await customer.post('/v1/watches/update', { watch_id: watch.id, checks: ['domain'] })
  expect(refusal.body.error).toContain('no check of their kind')
})

test('a retry of create makes no second watch', async () => {
  const customer = await stack.createCustomer()
  const create = (subjects: string[]) =>
    customer.post('/v1/watches/create', { checks: ['breach'], subjects }, { 'idempotency-key': 'one' })
  const [first, second] = await Promise.all([create([cast.cleanEmail]), create([cast.cleanEmail])])
  expect(second.data).toEqual(first.data)
  expect((await create([cast.exposedEmail])).body.code).toBe('conflict')
  expect((await customer.post('/v1/watches/list')).data.watches).toHaveLength(1)
})

describe('a watch pauses, says why, and goes on', () => {
  test('when credit runs out', async () => {
    const customer = await stack.createCustomer({ credits_usd: 0.75 })
    const receiver = await registerReceiver(stack, customer)
    const watch = await createWatch(customer, { subjects: makeStaff(12) })
    const paused = await watch.until({ state: 'paused' })
    expect(paused).toMatchObject({ paused_reason: 'no_credit', spent_usd: 0.7, progress: { clean: 7, pending: 5 } })
    expect((await watch.results()).filter(({ outcome }) => outcome === 'clean')).toHaveLength(7)
    expect(await receiver.waitFor(1)).toMatchObject([{ type: 'watch.paused', payload: { reason: 'no_credit' } }])

    await stack.admin('credits/grant', { customer_id: customer.id, amount_usd: 1, reference: 'more' })
    await watch.update({ paused: false })
    expect(await watch.idle()).toMatchObject({ runs: 1, spent_usd: 1.2, progress: { clean: 12 } })
  })

  test('at its limit, which counts the list price of free calls too', async () => {
    const customer = await stack.createCustomer({ free_calls: 2 })
    const watch = await createWatch(customer, { subjects: makeStaff(9), monthly_limit_usd: 0.55 })
    expect(await watch.until({ state: 'paused' })).toMatchObject({
      paused_reason: 'limit_reached',
      month_spent_usd: 0.5,
      spent_usd: 0.3,
    })
    await watch.update({ monthly_limit_usd: null })
    expect((await watch.idle()).progress.clean).toBe(9)
  })

  test("at its key's limit, until another key takes it over", async () => {
    const owner = await stack.createCustomer()
    const rights = { manage: true, checks: ['breach'], monthly_limit_usd: 0.2 }
    const { api_key, key_id } = (await owner.post('/v1/account/keys/create', rights)).data
    const post = (path: string, body?: unknown) => stack.post(path, body, { 'x-rs-api-key': api_key })
    expect((await post('/v1/watches/create', { checks: ['infostealer'], subjects: makeStaff(1) })).status).toBe(403)
    const { watch_id } = (await post('/v1/watches/create', { checks: ['breach'], subjects: makeStaff(3) })).data
    const read = async () => (await owner.post('/v1/watches/get', { watch_id })).data
    await expect.poll(read, { timeout: 45_000 }).toMatchObject({ paused_reason: 'limit_reached', spent_usd: 0.2 })

    await owner.post('/v1/watches/run', { watch_id })
    await expect.poll(read, { timeout: 45_000 }).toMatchObject({ state: 'idle', spent_usd: 0.3 })
    expect((await listPaid(owner)).filter((row) => row.key_id === key_id)).toHaveLength(2)
  })
})

test('another account sees nothing, and a key that may not manage gets no access', async () => {
  const [owner, other] = [await stack.createCustomer(), await stack.createCustomer()]
  const watch = await createWatch(owner, { subjects: [cast.exposedEmail] })
  await watch.idle()
  const [finding] = await watch.findings()
  for (const route of ['get', 'update', 'run', 'delete', 'results', '../findings/list', '../findings/history']) {
    expect((await other.post(`/v1/watches/${route}`, { watch_id: watch.id })).status, route).toBe(404)
  }
  expect((await other.post('/v1/findings/list')).data.findings).toEqual([])
  const marked = await other.post('/v1/findings/update', { finding_ids: [finding.finding_id], status: 'dismissed' })
  expect(marked.data.updated).toBe(0)
  const { api_key } = (await owner.post('/v1/account/keys/create', { checks: ['breach'] })).data
  expect((await stack.post('/v1/findings/list', {}, { 'x-rs-api-key': api_key })).status).toBe(403)
})

test('nothing is stored in the clear, and erase and delete leave nothing', async () => {
  const customer = await stack.createCustomer()
  const [ann = '', bob = ''] = makeStaff(2)
  serveBreaches(stack, { [ann]: ['Quillmart'], [bob]: ['Quillmart'] })
  const subjects = [{ value: ann, ref: 'Ann of Accounts' }, bob]
  const watch = await createWatch(customer, { subjects, label: 'Head office list' })
  const twin = await createWatch(await stack.createCustomer(), { subjects: [ann] })
  await Promise.all([watch.idle(), twin.idle()])
  expect(await findTraces(stack, [ann, bob, 'Ann of Accounts', 'Quillmart', 'Head office list', watch.id])).toEqual([
    watch.id,
  ])
  const countLeft = async () => {
    const count = (from: string) => `(SELECT count(*) FROM ${from})`
    const query = `SELECT ${count('watched_subjects WHERE watch_id = ?1')} AS subjects, ${count(`answers WHERE idempotency_hash LIKE ?1 || '%'`)} AS answers`
    return (await stack.query('ACCOUNTS', query, watch.id))[0]
  }

  expect(await stack.admin('corpus/erase', { email: ann.toUpperCase() })).toEqual({ erased: 2 })
  expect([await watch.results(), await watch.findings(), await twin.findings()]).toMatchObject([
    [{ subject: bob }],
    [{ subject: bob }],
    [],
  ])
  expect(await countLeft()).toEqual({ subjects: 1, answers: 1 })

  await customer.post('/v1/watches/delete', { watch_id: watch.id })
  expect((await customer.post('/v1/findings/list')).data.findings).toEqual([])
  expect((await customer.post('/v1/findings/history')).data.days.at(-1).open).toBe(0)
  expect(await countLeft()).toEqual({ subjects: 0, answers: 0 })
})

test('Slack gets a message in which a label stays text', async () => {
  const customer = await stack.createCustomer()
  const receiver = await registerReceiver(stack, customer, { format: 'slack' })
  const watch = await createWatch(customer, { subjects: [cast.cleanEmail], label: '<!channel> & co' })
  await watch.idle()
  await receiver.waitFor(1)
  await watch.update({ add: [cast.exposedEmail] })
  const [completed, changed] = await receiver.waitFor(2)
  expect(completed.text).toBe(
    'The watch "&lt;!channel&gt; &amp; co" has ended its first run: 0 flagged, 1 clean, 0 without a verdict.',
  )
  expect(changed.blocks.map(({ text }: any) => text.type)).toEqual(['plain_text', 'plain_text', 'plain_text'])
  expect(changed.blocks[2].text.text).toMatch(/pat@example\.com: .*Dropbox.*\n./)
})
