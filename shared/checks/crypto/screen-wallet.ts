import * as z from 'zod'
import type { Wallet } from '../../identifiers/wallet.ts'
import { getAddressReport, readNumber, readText } from '../../providers/goplus-reports.ts'
import { getTonAccount } from '../../providers/tonapi.ts'
import { type Evidence, getCoverage } from '../../verdicts/coverage.ts'
import { partial, type Reading, unanswered } from '../../verdicts/reading.ts'
import type { CheckContext } from '../check.ts'
import { addCritical, applyRules, type Flags, getRiskLevel, isMostlyOpen, listRaised, type RiskLevel } from './flags.ts'
import { resolveChainId } from './inputs.ts'
import { searchLists } from './lists.ts'
import { ADDRESS_RULES } from './rules.ts'

export const walletMetadataSchema = z.object({
  sanctioned: z.boolean().nullable().describe('On the OFAC list'),
  in_corpus: z.boolean().nullable(),
  undetermined_flags: z.array(z.string()).optional(),
  is_contract: z.boolean().nullable().optional(),
  data_source: z.string().nullable().optional().describe('Who reported the address to GoPlus'),
  account_status: z.string().optional(),
  name: z.string().nullable().optional(),
  note: z.string().optional(),
})
type Metadata = z.infer<typeof walletMetadataSchema>

export interface WalletScreening {
  risk_level: RiskLevel
  risk_flags: string[]
  metadata: Metadata
  /** For `assess`, or `getCoverage` in a batch. */
  evidence: Evidence
}

interface ChainView {
  readings: Reading<unknown>[]
  flags: Flags
  metadata: Partial<Metadata>
}

const NO_FLAGS: Flags = { critical: [], warning: [], undetermined: [] }
const LISTS_ONLY: ChainView = {
  readings: [],
  flags: NO_FLAGS,
  metadata: { note: 'This chain is screened against sanctions and the corpus only. LOW means unlisted, and no more.' },
}
const SPARSE = 'left most of its flags out'

/** Screens one wallet against sanctions, the corpus and its chain's provider. A lost source shows in `evidence`. */
export async function screenWallet(
  context: CheckContext,
  wallet: Wallet,
  chainId = resolveChainId(wallet),
): Promise<WalletScreening> {
  const [lists, view] = await Promise.all([searchLists(context.env, wallet), viewChain(context, wallet, chainId)])
  const flags = addCritical(view.flags, lists.flags)
  const raised = listRaised(flags)
  const evidence = {
    restsOn: [lists.sanctions, ...view.readings],
    enrichedBy: [lists.corpus],
    flagged: raised.length > 0,
  }
  return {
    risk_level: getRiskLevel(flags, getCoverage(evidence).degraded),
    risk_flags: raised,
    metadata: { ...lists.metadata, ...view.metadata },
    evidence,
  }
}

async function viewChain(context: CheckContext, { chain, address }: Wallet, chainId: string): Promise<ChainView> {
  if (chain === 'bitcoin') return LISTS_ONLY
  return chain === 'ton' ? viewTon(context, address) : viewGoPlus(context, address, chainId)
}

function withoutAnswer(reading: Reading<unknown>): ChainView {
  return { readings: [reading], flags: NO_FLAGS, metadata: {} }
}

async function viewGoPlus(context: CheckContext, address: string, chainId: string): Promise<ChainView> {
  const reading = await getAddressReport(context, address, chainId)
  // Only others' clients say that GoPlus screens Tron. Should it not, Tron is screened as Bitcoin is.
  if (chainId === 'tron' && !reading.ok && reading.cause === 'unsupported_chain') return LISTS_ONLY
  if (!reading.ok) return withoutAnswer(reading)
  const flags = applyRules(ADDRESS_RULES, reading.value)
  const isSparse = isMostlyOpen(ADDRESS_RULES, flags)
  if (isSparse && listRaised(flags).length === 0) return withoutAnswer(unanswered('goplus', 'failed', SPARSE))
  // It is -1 where GoPlus cannot tell, as on Solana.
  const contract = readNumber(reading.value.contract_address) ?? -1
  const metadata = {
    undetermined_flags: flags.undetermined,
    is_contract: contract < 0 ? null : contract > 0,
    data_source: readText(reading.value.data_source),
  }
  return { readings: [isSparse ? partial(reading, SPARSE) : reading], flags, metadata }
}

async function viewTon(context: CheckContext, address: string): Promise<ChainView> {
  const reading = await getTonAccount(context, address)
  if (!reading.ok) return withoutAnswer(reading)
  const { is_scam, is_suspended, is_wallet, status, name = null } = reading.value
  return {
    readings: [reading],
    flags: { ...NO_FLAGS, critical: is_scam ? ['scam'] : [], warning: is_suspended ? ['suspended'] : [] },
    metadata: {
      account_status: status,
      name,
      is_contract: status === 'active' && is_wallet != null ? !is_wallet : null,
    },
  }
}
