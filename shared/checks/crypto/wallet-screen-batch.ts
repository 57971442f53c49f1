import * as z from 'zod'
import { classifyToken } from '../../engines/secrets/scan.ts'
import { walletField } from '../../identifiers/fields.ts'
import { validate } from '../../identifiers/validate.ts'
import { CHAINS, type Wallet } from '../../identifiers/wallet.ts'
import { usd } from '../../platform/money.ts'
import { assess, type Evidence, getCoverage, mergeEvidence } from '../../verdicts/coverage.ts'
import { defineCheck } from '../check.ts'
import { riskLevelSchema } from './flags.ts'
import { screenWallet, type WalletScreening } from './screen-wallet.ts'

const itemSchema = z.object({
  address: z.string().nullable().describe('Null for a refused value that could be a secret'),
  chain: z.enum(CHAINS).nullable(),
  risk_level: riskLevelSchema,
  risk_flags: z.array(z.string()),
  degraded: z.boolean(),
  error: z.string().optional(),
})

interface Item {
  result: z.infer<typeof itemSchema>
  evidence?: Evidence
}

export const walletScreenBatch = defineCheck({
  name: 'wallet-screen-batch',
  family: 'crypto',
  summary: 'Screens up to 10 addresses on any mix of EVM, Solana, TON, Bitcoin and Tron.',
  description:
    'Results are in the order sent. An address that cannot be read is an item with an error, and the others are still screened.',
  price: usd(0.5),
  input: z.object({
    addresses: z
      .array(z.string().meta({ 'x-identifier': 'wallet' }))
      .min(1)
      .max(10),
  }),
  output: z.object({ screened: z.int(), high_risk: z.int(), results: z.array(itemSchema) }),
  example: { addresses: [`0x${'5a'.repeat(20)}`, `0x${'c1'.repeat(20)}`, `0:${'ba'.repeat(32)}`] },
  sources: { restsOn: ['ofac', 'goplus', 'tonapi'], enrichedBy: ['indicators'] },
  async run({ addresses }, context) {
    const screenings = new Map<string, Promise<WalletScreening>>()
    const screenOnce = (wallet: Wallet) => {
      const screening = screenings.get(wallet.address) ?? screenWallet(context, wallet)
      screenings.set(wallet.address, screening)
      return screening
    }
    const items = await Promise.all(addresses.map((text, index) => screenItem(text, index, screenOnce)))
    const results = items.map((item) => item.result)
    const evidence = items.flatMap((item) => item.evidence ?? [])
    return {
      ...assess(mergeEvidence(evidence)),
      degraded: results.some((result) => result.degraded),
      hasCompleteItem: results.some((result) => !result.degraded),
      data: {
        screened: results.length,
        high_risk: results.filter((result) => result.risk_level === 'HIGH').length,
        results,
      },
    }
  },
})

async function screenItem(
  text: string,
  index: number,
  screen: (wallet: Wallet) => Promise<WalletScreening>,
): Promise<Item> {
  const wallet = validate(walletField, text, `addresses[${index}]`)
  if (!wallet.ok) {
    const address = couldBeSecret(text) ? null : text
    return {
      result: { address, chain: null, risk_level: 'UNKNOWN', risk_flags: [], degraded: true, error: wallet.reason },
    }
  }
  const { risk_level, risk_flags, evidence } = await screen(wallet.value)
  return { result: { ...wallet.value, risk_level, risk_flags, degraded: getCoverage(evidence).degraded }, evidence }
}

/** Answers are stored and sent to webhooks. Private keys and seed phrases are longer than this, and cards are digits. */
function couldBeSecret(text: string): boolean {
  return text.length > 48 || /^[\d\s-]{12,}$/.test(text) || classifyToken(text) !== null
}
