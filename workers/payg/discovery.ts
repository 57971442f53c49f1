import * as z from 'zod'
import { requirePayees } from '../../shared/billing/x402/networks.ts'
import { createPaymentContext } from '../../shared/billing/x402/settlements.ts'
import { getBazaar } from '../../shared/calls/x402/bazaar.ts'
import { listRequirements } from '../../shared/calls/x402/offers.ts'
import { getAvailability } from '../../shared/checks/availability.ts'
import { getHoldings } from '../../shared/corpus/holdings.ts'
import { failureSchema } from '../../shared/http/envelope.ts'
import { getOrigin, type Route } from '../../shared/http/route.ts'
import { toUsd } from '../../shared/platform/money.ts'
import type { Bound } from './bindings.ts'
import { pricedChecks, toProduct } from './products.ts'

/** `version` and `resources` are what x402 crawlers read; `items` has the form of a facilitator's Bazaar list. */
const discoverySchema = z.object({
  version: z.literal(1),
  x402Version: z.literal(2),
  resources: z.array(z.string()),
  items: z.array(
    z.object({
      resource: z.string(),
      type: z.literal('http'),
      x402Version: z.literal(2),
      name: z.string(),
      description: z.string(),
      price_usd: z.number(),
      accepts: z.array(z.unknown()),
      extensions: z.object({ bazaar: z.unknown() }),
    }),
  ),
})
type Discovery = z.infer<typeof discoverySchema>

export const discoveryRoute: Route<Bound> = {
  methods: ['GET'],
  path: '/.well-known/x402.json',
  access: 'public',
  tag: 'pay-per-call',
  summary: 'Lists the checks that can be paid for per call, with their prices, networks and inputs.',
  replies: {
    200: { schema: discoverySchema },
    ...Object.fromEntries([404, 500, 502].map((status) => [status, { schema: failureSchema }])),
  },
  async handle(c) {
    const payees = requirePayees(c.env)
    const loaded = await getHoldings(c.env)
    const context = createPaymentContext(c.env)
    const items: Discovery['items'] = []
    for (const priced of pricedChecks.filter(({ check }) => getAvailability(check, c.env, loaded).available)) {
      const { check, price } = priced
      const product = toProduct(priced, getOrigin(c), payees)
      const accepts = await listRequirements(context, product)
      if (accepts.length === 0) continue
      items.push({
        resource: product.url,
        type: 'http',
        x402Version: 2,
        name: check.name,
        description: check.summary,
        price_usd: toUsd(price),
        accepts,
        extensions: { bazaar: getBazaar(check) },
      })
    }
    const discovery: Discovery = { version: 1, x402Version: 2, resources: items.map((item) => item.resource), items }
    return Response.json(discovery, { headers: { 'cache-control': 'public, max-age=60' } })
  },
}
