import { expect } from 'vitest'
import { randomHex } from '../../shared/platform/vault.ts'
import { eventually } from '../support/helpers.ts'
import type { Customer, Stack } from '../support/stack.ts'

export const HIBP_ACCOUNTS = 'haveibeenpwned.com/api/v3/breachedaccount/'

export function makeStaff(count: number): string[] {
  const domain = `staff-${randomHex(4)}.example`
  return Array.from({ length: count }, (_, index) => `person${index}@${domain}`)
}

/** Has the breach provider answer from a map, which a test can change: address to breaches, each as "Name" or "Name 2012". */
export function serveBreaches(
  stack: Pick<Stack, 'simulator'>,
  known: Record<string, string[]> = {},
  prefix = HIBP_ACCOUNTS,
) {
  stack.simulator.serve(prefix, (request) => {
    const names = known[decodeURIComponent(new URL(request.url).pathname.split('/').at(-1) ?? '')] ?? []
    if (names.length === 0) return new Response(null, { status: 404 })
    return Response.json(
      names.map((text) => {
        const [name, year = '2024'] = text.split(' ')
        const dates = { BreachDate: `${year}-03-01`, AddedDate: `${year}-04-01T00:00:00Z` }
        const flags = { IsVerified: true, IsFabricated: false, IsSpamList: false }
        const DataClasses = ['Email addresses', 'Passwords']
        return { Name: name, Title: name, Domain: '', PwnCount: 1000, Description: '', DataClasses, ...dates, ...flags }
      }),
    )
  })
  return known
}

export async function createWatch(customer: Customer, request: object) {
  const created = await customer.post('/v1/watches/create', { checks: ['breach'], ...request })
  expect(created.body).toMatchObject({ ok: true })
  const id: string = created.data.watch_id
  const post = async (path: string, body = {}) => {
    const answer = await customer.post(path, { watch_id: id, ...body })
    expect(answer.body).toMatchObject({ ok: true })
    return answer.data
  }
  const watch = {
    id,
    created: created.data,
    get: () => post('/v1/watches/get'),
    update: (change: object) => post('/v1/watches/update', change),
    results: async (): Promise<any[]> => (await post('/v1/watches/results')).results,
    findings: async (query = {}): Promise<any[]> => (await post('/v1/findings/list', query)).findings,
    async until(state: object, timeout = 90_000) {
      await expect.poll(watch.get, { timeout, interval: 100 }).toMatchObject(state)
      return watch.get()
    },
    idle: () => watch.until({ state: 'idle' }),
    async runAgain() {
      await post('/v1/watches/run')
      return watch.idle()
    },
  }
  return watch
}

/** The ledger's rows that cost something. */
export async function listPaid(customer: Customer) {
  return (await customer.charges()).filter(({ cover }) => cover !== 'none')
}

/** Each event once, since one may be delivered twice under its id. */
export function listEvents(receiver: { events(): any[] }, type: string): any[] {
  const payloads = receiver.events().flatMap((event) => (event.type === type ? event.payload : []))
  return [...new Map(payloads.map((payload) => [payload.id, payload])).values()]
}

export function listChanges(receiver: { events(): any[] }, kind: 'added' | 'resolved'): any[] {
  return listEvents(receiver, 'watch.changed').flatMap((payload) => payload[kind])
}

/** Waits until no event is still on its way. */
export async function drainEvents(stack: Stack, customer: Customer, receiver: { events(): any[] }) {
  await eventually(() => stack.query('ACCOUNTS', 'SELECT id FROM notices WHERE account_id = ?', customer.id)).toEqual(
    [],
  )
  const pending = async () => (await customer.post('/v1/webhook/deliveries', { status: 'pending' })).data.deliveries
  await eventually(pending).toEqual([])
  return receiver.events()
}
