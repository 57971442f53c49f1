// What must hold after a storm. The clients' own record is the reference, and the ledger is held against it.

import { isDeepStrictEqual } from 'node:util'
import { CENT } from '../../shared/billing/stripe/offers.ts'
import type { Answer } from '../support/stack.ts'
import { auditPayments } from './payments.ts'
import { auditProviderUse } from './provider-use.ts'
import { isVerdict } from './send.ts'
import { auditWatch } from './watches.ts'
import { type Purchase, RESTRICTIONS, type Tenant, type World } from './world.ts'

type Row = Record<string, any>

const sum = (rows: Row[], read: (row: Row) => number) => rows.reduce((total, row) => total + read(row), 0)
const toAmount = ({ cover, price }: Row) => (['plan', 'free'].includes(cover) ? 0 : price)
const readAmount = ({ headers }: Answer) => Math.round(Number(headers.get('x-rs-charged-usd')) * 1e6)

/** Each broken promise, as a sentence that starts with its kind. Some mend with time, such as an event on its way. */
export async function audit(world: World): Promise<string[]> {
  const read = (table: string) => world.stack.query('ACCOUNTS', `SELECT * FROM ${table}`)
  const [ledger, accounts, usage, keys] = await Promise.all(['ledger', 'accounts', 'daily_usage', 'api_keys'].map(read))
  world.readLogs()
  const ids = new Set(ledger.map(({ id }) => id))
  const charges = ledger.filter(
    ({ kind, id, cover }) => kind === 'charge' && cover !== 'none' && !ids.has(`reversal:${id}`),
  )
  const standing = new Map<string, Row>(charges.map((row) => [row.id, row]))
  const known = new Set(world.requestIds.values())
  const findings = new Set<string>()

  const of = (rows: Row[], { id }: Tenant) => rows.filter((row) => row.account_id === id)
  return [
    ...world.tenants.flatMap((tenant) => [
      ...auditAccount(
        tenant,
        accounts.find(({ id }) => id === tenant.id) as Row,
        of(ledger, tenant),
        of(charges, tenant),
      ),
      ...auditUsage(tenant, of(usage, tenant), of(charges, tenant)),
      ...auditRestrictedKey(tenant, keys, charges),
      ...auditAlerts(tenant, findings),
    ]),
    ...world.purchases.flatMap((purchase) => auditPurchase(world, purchase, standing, findings)),
    ...auditPayments(
      world,
      charges.filter(({ cover }) => cover === 'x402'),
    ),
    ...auditProviderUse(world),
    ...(await auditWatch(world, charges)),
    ...charges
      .filter(({ id, cover, account_id }) => cover !== 'x402' && account_id !== world.watcher.id && !known.has(id))
      .map(({ id }) => `charge without a request: ${id}`),
    ...ledger.filter(({ event }) => ['pending', 'sending'].includes(event)).map(({ id }) => `event undelivered: ${id}`),
  ]
}

function compare(kind: string, { id }: Tenant, figures: Record<string, [actual: number, expected: number]>): string[] {
  return Object.entries(figures)
    .filter(([, [actual, expected]]) => actual !== expected)
    .map(([name, [actual, expected]]) => `${kind}: ${name} of ${id} is ${actual}, and should be ${expected}`)
}

function auditAccount(tenant: Tenant, account: Row, ledger: Row[], charges: Row[]): string[] {
  const { credits, freeCalls } = tenant.opening
  const billed = tenant.listCents().reduce((total, cents) => total + cents * CENT, 0)
  const thisMonth = charges.filter(({ day }) => day.startsWith(account.month))
  return compare('account differs', tenant, {
    balance: [account.balance, sum(ledger, (row) => row.delta)],
    debt: [account.owed, sum(ledger, (row) => row.owed_delta)],
    'balance less debt and card': [
      account.balance - account.owed - billed,
      credits + tenant.granted - sum(charges, toAmount),
    ],
    'free calls': [account.free_calls, freeCalls - charges.filter(({ cover }) => cover === 'free').length],
    'calls this month': [account.month_calls, thisMonth.length],
    'plan calls': [account.month_plan_calls, thisMonth.filter(({ cover }) => cover === 'plan').length],
  })
}

function auditRestrictedKey(tenant: Tenant, keys: Row[], charges: Row[]): string[] {
  const key = keys.find(({ id }) => id === tenant.restricted.key_id) as Row
  const own = charges.filter(({ key_id, day }) => key_id === key.id && day.startsWith(key.spent_month))
  const spent = sum(own, (row) => row.price)
  return compare('key differs', tenant, {
    spending: [key.spent, spent],
    'spending past its limit': [Math.max(0, spent - RESTRICTIONS.monthly_limit_usd * 1e6), 0],
    'forbidden checks': [own.filter(({ check_name }) => !RESTRICTIONS.checks.includes(check_name)).length, 0],
  })
}

/** Daily usage is made of the metering events, so it shows one that was lost or counted twice. */
function auditUsage(tenant: Tenant, usage: Row[], charges: Row[]): string[] {
  return compare('usage differs', tenant, {
    calls: [sum(usage, (row) => row.calls), charges.length],
    amount: [sum(usage, (row) => row.charged), sum(charges, toAmount)],
  })
}

/** It also adds, to `findings`, the requests whose finding the tenant's receiver has taken. */
function auditAlerts(tenant: Tenant, findings: Set<string>): string[] {
  const events = tenant.receiver.events()
  for (const { type, payload } of events) if (type === 'finding') findings.add(`${tenant.id} ${payload.request_id}`)
  const alerts = Map.groupBy(
    events.filter(({ type }) => type === 'asset.matched'),
    ({ payload }) => payload.ioc_value,
  )
  // An event may be delivered twice, but only under one id.
  return [...new Set([...tenant.listed, ...alerts.keys()])].flatMap((value) => {
    const count = new Set(alerts.get(value)?.map(({ payload }) => payload.id)).size
    return count === Number(tenant.listed.includes(value)) ? [] : `alerts differ: ${count} to ${tenant.id} for ${value}`
  })
}

function auditPurchase(world: World, purchase: Purchase, standing: Map<string, Row>, findings: Set<string>): string[] {
  const { tenant, check, attempts } = purchase
  const requestIds = attempts.map(({ name }) => world.requestIds.get(name) ?? '')
  const charges = requestIds.flatMap((id) => standing.get(id) ?? [])
  const verdicts = attempts.flatMap(({ answer }) => (answer && isVerdict(answer) ? answer : []))
  const [charge] = charges
  const [verdict] = verdicts
  const isAllSeen = attempts.every(({ answer }) => answer)

  const broken = {
    'charged twice': charges.length > 1,
    'verdict not charged': verdict && !charge,
    'error stays charged': charge && !verdict && isAllSeen,
    'wrong account or check': charge && (charge.account_id !== tenant.id || charge.check_name !== check),
    'wrong key': charge && (charge.key_id === tenant.restricted.key_id) !== Boolean(purchase.isRestricted),
    'wrong amount shown': attempts.some(
      ({ answer }) =>
        answer?.status === 200 && readAmount(answer) !== (isVerdict(answer) && charge ? toAmount(charge) : 0),
    ),
    'retry answered differently': verdicts.some(({ data }) => !isDeepStrictEqual(data, verdict?.data)),
    'finding not delivered':
      charge && verdict?.data.outcome === 'flagged' && !findings.has(`${tenant.id} ${charge.id}`),
  }
  const story = attempts.map(({ answer }, index) => `${answer?.status ?? 'unseen'} ${requestIds[index]}`).join(', ')
  return Object.entries(broken).flatMap(([kind, isBroken]) => (isBroken ? `${kind}: ${check} (${story})` : []))
}
