import * as z from 'zod'
import { parsedField } from '../../identifiers/fields.ts'
import type { Indicator } from '../../identifiers/indicator.ts'
import { parseAsset } from '../../monitoring/asset.ts'
import { addAssets, listAssets, MOST_ASSETS, removeAssets } from '../../monitoring/registry.ts'
import { matchSchema, type Sweep, sweepAssets } from '../../monitoring/sweep.ts'
import { readHeads } from '../../monitoring/walks.ts'
import type { Env } from '../../platform/env.ts'
import { Refusal } from '../../platform/errors.ts'
import { usd } from '../../platform/money.ts'
import { assess, type Coverage, getCoverage } from '../../verdicts/coverage.ts'
import { defineCheck, type Verdict } from '../check.ts'

const names = z.array(z.string())

const output = z
  .object({
    registered: names,
    removed: names,
    assets: names,
    count: z.int(),
    total_assets: z.int(),
    assets_checked: z.int(),
    not_registered: names,
    match_count: z.int().nullable(),
    matches: z.array(matchSchema),
    truncated_assets: names,
  })
  .partial()

type Answer = Verdict<z.infer<typeof output>>
type Action = (env: Env<'ACCOUNTS' | 'CORPUS'>, accountId: string, assets: Indicator[]) => Promise<Answer>

const UNCONSULTED: Coverage = { flagged: false, covered: false, degraded: false, consulted: [] }

const toNames = (assets: Indicator[]) => assets.map((asset) => asset.value)

const register: Action = async (env, accountId, assets) => {
  const total = await addAssets(env, accountId, assets, await readHeads(env))
  if (total === null) {
    throw new Refusal(
      'limit_reached',
      `assets would take the account past its limit of ${MOST_ASSETS}, so none was registered.`,
      { status: 400 },
    )
  }
  const found = await sweepAssets(env, assets)
  return report(found, getCoverage, { registered: toNames(assets), count: assets.length, total_assets: total })
}

const sweep: Action = async (env, accountId, named) => {
  const all = await listAssets(env, accountId)
  const [wanted, held] = [new Set(toNames(named)), new Set(toNames(all))]
  const assets = named.length > 0 ? all.filter(({ value }) => wanted.has(value)) : all
  const about = { assets_checked: assets.length, not_registered: [...wanted.difference(held)] }
  return report(await sweepAssets(env, assets), assess, about)
}

const list: Action = async (env, accountId) => {
  const assets = toNames(await listAssets(env, accountId))
  return { ...UNCONSULTED, data: { assets, count: assets.length } }
}

const remove: Action = async (env, accountId, assets) => {
  const removed = await removeAssets(env, accountId, assets)
  return { ...UNCONSULTED, data: { removed, count: removed.length } }
}

function report({ readings, matches, truncated }: Sweep, judge: typeof assess, about: Answer['data']): Answer {
  const { flagged, covered, degraded, consulted } = judge({ restsOn: readings, flagged: matches.length > 0 })
  const match_count = degraded && !flagged ? null : matches.length
  const data = { ...about, match_count, matches, truncated_assets: truncated }
  return { flagged, covered, silent: true, degraded, consulted, data }
}

export const assetIntel = defineCheck({
  name: 'asset-intel',
  family: 'monitoring',
  summary: "Registers domains, addresses and ranges, so that new matches are sent to the account's webhook.",
  description:
    '`register` returns the matches that are already known, and `sweep` all present ones. `list` and `remove` are ' +
    `free. An account may hold ${MOST_ASSETS} assets. Registering works before any indicator is loaded; a sweep does not.`,
  price: usd(0.15),
  paygPrice: null,
  input: z
    .object({
      action: z.enum(['register', 'sweep', 'list', 'remove']),
      assets: z.array(parsedField('indicator', parseAsset)).max(50).nullish(),
    })
    .refine(({ action, assets }) => action === 'sweep' || action === 'list' || assets?.length, {
      path: ['assets'],
      message: 'must name at least one domain, address or range',
    }),
  output,
  example: { action: 'register', assets: ['example.com', '203.0.113.0/24'] },
  sources: { enrichedBy: ['indicators'] },
  failures: [500],
  isFree: ({ action }) => action === 'list' || action === 'remove',
  async run({ action, assets }, { env, accountId }) {
    if (!accountId) throw new Refusal('invalid_key', 'Assets belong to an account, so this check needs an API key.')
    const distinct = [...new Map(assets?.map((asset) => [asset.value, asset])).values()]
    return { register, sweep, list, remove }[action](env, accountId, distinct)
  },
})
