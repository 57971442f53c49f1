import * as z from 'zod'
import { parsedField } from '../../identifiers/fields.ts'
import { usd } from '../../platform/money.ts'
import { getNftReport, readText } from '../../providers/goplus-reports.ts'
import { defineCheck } from '../check.ts'
import { listRaised } from './flags.ts'
import { addressOn, chainIdField, resolveChainId } from './inputs.ts'
import { NFT } from './rules.ts'
import { contractShape, screenContract } from './screen-contract.ts'

export const nftSecurity = defineCheck({
  name: 'nft-security',
  family: 'crypto',
  summary: "Checks an NFT contract for malicious code and for its owner's power over holders.",
  description: 'chain_id defaults to 1, Ethereum. A power whose owner has renounced it raises no flag.',
  price: usd(0.1),
  input: z.object({
    contract_address: parsedField('contract', addressOn(['evm'], 'an EVM'), 128),
    chain_id: chainIdField,
  }),
  output: z.object({
    ...contractShape,
    risk_flags: z.array(z.string()),
    nft_name: z.string().nullable(),
    nft_symbol: z.string().nullable(),
  }),
  example: { contract_address: `0x${'4f'.repeat(20)}`, chain_id: 1 },
  sources: { restsOn: ['goplus'], enrichedBy: ['ofac', 'indicators'] },
  async run({ contract_address: contract, chain_id }, context) {
    const chainId = resolveChainId(contract, chain_id)
    const pending = getNftReport(context, contract.address, chainId)
    const { coverage, summary, flags, report } = await screenContract(context, contract, chainId, NFT, pending)
    return {
      ...coverage,
      data: {
        ...summary,
        risk_flags: listRaised(flags),
        nft_name: readText(report.nft_name),
        nft_symbol: readText(report.nft_symbol),
      },
    }
  },
})
