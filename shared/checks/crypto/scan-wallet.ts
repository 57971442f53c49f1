import * as z from 'zod'
import { usd } from '../../platform/money.ts'
import { assess } from '../../verdicts/coverage.ts'
import { defineCheck } from '../check.ts'
import { riskLevelSchema } from './flags.ts'
import { chainIdField, evmWalletField, refuseUncovered, resolveChainId } from './inputs.ts'
import { screenWallet, walletMetadataSchema } from './screen-wallet.ts'

export const scanWallet = defineCheck({
  name: 'scan-wallet',
  family: 'crypto',
  summary: 'Screens an address on a chosen EVM chain for sanctions, scams and exploits.',
  description: 'chain_id defaults to 1, Ethereum. A sanctions or corpus hit is HIGH on every chain.',
  price: usd(0.1),
  input: z.object({ address: evmWalletField, chain_id: chainIdField }),
  output: z.object({
    address: z.string(),
    chain_id: z.string(),
    risk_level: riskLevelSchema,
    risk_flags: z.array(z.string()),
    metadata: walletMetadataSchema,
  }),
  example: { address: `0x${'ba'.repeat(20)}`, chain_id: 56 },
  sources: { restsOn: ['ofac', 'goplus'], enrichedBy: ['indicators'] },
  async run({ address: wallet, chain_id }, context) {
    const chainId = resolveChainId(wallet, chain_id)
    const { evidence, ...screening } = await screenWallet(context, wallet, chainId)
    if (!evidence.flagged) evidence.restsOn.forEach(refuseUncovered)
    return { ...assess(evidence), data: { address: wallet.address, chain_id: chainId, ...screening } }
  },
})
