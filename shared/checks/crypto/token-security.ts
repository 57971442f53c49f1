import * as z from 'zod'
import { parsedField } from '../../identifiers/fields.ts'
import { usd } from '../../platform/money.ts'
import { getTokenReport, type Report, readNumber, readText } from '../../providers/goplus-reports.ts'
import { defineCheck } from '../check.ts'
import { addressOn, chainIdField, resolveChainId } from './inputs.ts'
import { EVM_TOKEN } from './rules.ts'
import { contractShape, screenContract } from './screen-contract.ts'
import { SOLANA_TOKEN } from './solana-rules.ts'

export const tokenSecurity = defineCheck({
  name: 'token-security',
  family: 'crypto',
  summary: 'Looks for honeypots, hidden owners and other traps in an ERC-20, BEP-20 or Solana token.',
  description:
    'chain_id defaults to 1, Ethereum. What GoPlus could not analyse, as is usual for proxies and closed source, is listed in undetermined_flags and is not clean. For a token that GoPlus trusts, such as USDT, what its issuer can do is listed in issuer_powers and is no finding.',
  price: usd(0.05),
  input: z.object({
    contract_address: parsedField('contract', addressOn(['evm', 'solana'], 'an EVM or Solana'), 128),
    chain_id: chainIdField,
  }),
  output: z.object({
    ...contractShape,
    critical_flags: z.array(z.string()),
    warning_flags: z.array(z.string()),
    token_name: z.string().nullable(),
    token_symbol: z.string().nullable(),
    holder_count: z.number().nullable(),
  }),
  example: { contract_address: `0x${'7e'.repeat(20)}`, chain_id: 1 },
  sources: { restsOn: ['goplus'], enrichedBy: ['ofac', 'indicators'] },
  async run({ contract_address: contract, chain_id }, context) {
    const chainId = resolveChainId(contract, chain_id)
    const rules = contract.chain === 'solana' ? SOLANA_TOKEN : EVM_TOKEN
    const pending = getTokenReport(context, contract, chainId)
    const { coverage, summary, flags, report } = await screenContract(context, contract, chainId, rules, pending)
    const solanaMetadata: Report = Object(report.metadata)
    return {
      ...coverage,
      data: {
        ...summary,
        critical_flags: flags.critical,
        warning_flags: flags.warning,
        token_name: readText(report.token_name ?? solanaMetadata.name),
        token_symbol: readText(report.token_symbol ?? solanaMetadata.symbol),
        holder_count: readNumber(report.holder_count),
      },
    }
  },
})
