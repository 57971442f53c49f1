import type { Client, NewWatch } from '../../client/index.ts'
import { chunk } from '../../shared/platform/chunk.ts'
import { type Micros, usd } from '../../shared/platform/money.ts'
import { SUBJECTS_PER_CALL } from '../../shared/watches/watch.ts'

/** Some checks to run on some subjects. */
export interface Order {
  checks: NewWatch['checks']
  subjects: string[]
}

export interface Quote {
  /** Without what the service refused. */
  orders: Order[]
  price: Micros
  seconds: number
  /** By subject, why the service refused it. */
  refused: Map<string, string>
  warnings: string[]
}

/** The price and the time of the orders together. Asking costs nothing. */
export async function getQuote(client: Client, orders: Order[]): Promise<Quote> {
  const quote: Quote = { orders: [], price: 0, seconds: 0, refused: new Map(), warnings: [] }
  for (const { checks, subjects } of orders) {
    for (const some of chunk(subjects, SUBJECTS_PER_CALL)) {
      const part = await client.watches.create({ checks, subjects: some, dry_run: true })
      quote.price += usd(part.cost_per_run_usd)
      quote.seconds += part.estimated_seconds
      quote.warnings = [...new Set([...quote.warnings, ...part.warnings])]
      for (const { index, reason } of part.rejected) quote.refused.set(some[index] ?? '', reason)
    }
    const taken = subjects.filter((subject) => !quote.refused.has(subject))
    if (taken.length > 0) quote.orders.push({ checks, subjects: taken })
  }
  return quote
}
