import * as z from 'zod'
import { walletField } from '../../identifiers/fields.ts'
import { CHAINS } from '../../identifiers/wallet.ts'
import { usd } from '../../platform/money.ts'
import { assess } from '../../verdicts/coverage.ts'
import { defineCheck } from '../check.ts'
import { adviceShape, advise } from '../finding.ts'
import { riskLevelSchema } from './flags.ts'
import { screenWallet, walletMetadataSchema } from './screen-wallet.ts'
import { listWalletFindings } from './wallet-findings.ts'

export const walletRisk = defineCheck({
  name: 'wallet-risk',
  family: 'crypto',
  summary: 'Screens an EVM, Solana, TON, Bitcoin or Tron address for sanctions, scams and theft.',
  description:
    'The chain is told from the address, and a bad checksum is refused. A sanctions or corpus hit is HIGH on every chain. LOW means that no source lists the address; activity alone is no risk.',
  price: usd(0.05),
  input: z.object({ address: walletField }),
  output: z.object({
    address: z.string(),
    chain: z.enum(CHAINS),
    risk_level: riskLevelSchema,
    risk_flags: z.array(z.string()),
    metadata: walletMetadataSchema,
    ...adviceShape,
  }),
  example: { address: `0x${'5a'.repeat(20)}` },
  sources: { restsOn: ['ofac', 'goplus', 'tonapi'], enrichedBy: ['indicators'] },
  findings: ({ risk_flags }) => listWalletFindings(risk_flags),
  watch: { subject: 'wallet', toRequest: (address) => ({ address }) },
  async run({ address: wallet }, context) {
    const { evidence, ...screening } = await screenWallet(context, wallet)
    const advice = advise(listWalletFindings(screening.risk_flags))
    return { ...assess(evidence), data: { address: wallet.address, chain: wallet.chain, ...screening, ...advice } }
  },
})
