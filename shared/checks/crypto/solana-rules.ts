import { type Report, readNumber } from '../../providers/goplus-reports.ts'
import { type FlagRule, rule } from './flags.ts'
import { CONFISCATORY_TAX, type ContractRules, critical, HIGH_TAX, warning } from './rules.ts'

const FROZEN = 2
const BASIS_POINTS = 10_000

const toList = (member: unknown): Report[] | null => (Array.isArray(member) ? member.map(Object) : null)
const isMalicious = (party: Report) => readNumber(party.malicious_address) === 1

/** The highest of the current and the scheduled fees, as a fraction. A mint without a fee has `{}`. */
function readFee({ transfer_fee: fee }: Report): number | null {
  if (typeof fee !== 'object' || fee === null) return null
  const { current_fee_rate: current, scheduled_fee_rate: scheduled } = fee as Report
  const terms: Report[] = [current, scheduled].flat().map(Object)
  const rates = terms.filter((one) => Object.keys(one).length > 0).map((one) => readNumber(one.fee_rate))
  // The rate is described both as a fraction and in basis points. No fraction is above 1.
  const highest = Math.max(0, ...rates.map((rate) => (rate && rate > 1 ? rate / BASIS_POINTS : (rate ?? 0))))
  return highest === 0 && rates.includes(null) ? null : highest
}

function feeRule(weight: FlagRule['weight'], flag: string, least: number): FlagRule {
  return {
    flag,
    weight,
    test: (report) => rule(weight, flag, 'fee', (fee) => fee >= least).test({ fee: readFee(report) }),
  }
}

/** Whoever holds a power over the mint, and its transfer hooks. */
function listAuthorities(report: Report): Report[] | null {
  const lists = Object.values(report)
    .map((member): Report => Object(member))
    .map((member) => toList(member.authority ?? member.metadata_upgrade_authority))
    .concat([toList(report.transfer_hook)])
    .filter((list) => list !== null)
  return lists.length > 0 ? lists.flat() : null
}

const POWERS = ['mintable', 'freezable', 'closable', 'metadata_mutable']
const UPGRADES = ['transfer_fee_upgradable', 'transfer_hook_upgradable', 'default_account_state_upgradable']

export const SOLANA_TOKEN: ContractRules = {
  rules: [
    ...critical('balance_mutable_authority'),
    {
      flag: 'non_transferable',
      weight: 'critical',
      // GoPlus's own SDK and its clients disagree on the spelling.
      test: (report) =>
        rule('critical', 'non_transferable').test({ non_transferable: report.none_transferable, ...report }),
    },
    feeRule('critical', 'confiscatory_transfer_fee', CONFISCATORY_TAX),
    rule('critical', 'frozen_by_default', 'default_account_state', (state) => state === FROZEN),
    {
      flag: 'malicious_creator',
      weight: 'critical',
      test: ({ creators }) => toList(creators)?.some(isMalicious) ?? null,
    },
    {
      flag: 'malicious_authority',
      weight: 'critical',
      test: (report) => listAuthorities(report)?.some(isMalicious) ?? null,
    },
    ...warning(...POWERS, ...UPGRADES),
    feeRule('warning', 'high_transfer_fee', HIGH_TAX),
    {
      flag: 'transfer_hook',
      weight: 'warning',
      test: ({ transfer_hook: hooks }) => (Array.isArray(hooks) ? hooks.length > 0 : null),
    },
  ],
  decisive: ['balance_mutable_authority', 'mintable', 'freezable'],
  powers: ['balance_mutable_authority', ...POWERS, ...UPGRADES],
}
