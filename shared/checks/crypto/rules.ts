import { type FlagRule, rule } from './flags.ts'

// What GoPlus's reports mean. A flag keeps GoPlus's name, unless that name describes the safe state or a quantity.

export const critical = (...flags: string[]): FlagRule[] => flags.map((flag) => rule('critical', flag))
export const warning = (...flags: string[]): FlagRule[] => flags.map((flag) => rule('warning', flag))
const isZero = (value: number) => value === 0

/** Taxes are fractions of the amount traded. */
export const HIGH_TAX = 0.1
export const CONFISCATORY_TAX = 0.5

export const ADDRESS_RULES: FlagRule[] = [
  ...critical('sanctioned', 'cybercrime', 'money_laundering', 'financial_crime', 'darkweb_transactions'),
  ...critical('phishing_activities', 'stealing_attack', 'blackmail_activities', 'honeypot_related_address'),
  rule('critical', 'malicious_contracts_created', 'number_of_malicious_contracts_created'),
  ...warning('blacklist_doubt', 'mixer', 'fake_kyc', 'fake_token', 'fake_standard_interface'),
  ...warning('gas_abuse', 'reinit', 'malicious_mining_activities'),
]

export interface ContractRules {
  rules: FlagRule[]
  /** While one of these is undetermined, the absence of other flags is no verdict. */
  decisive: string[]
  /** What a regulated issuer such as Tether can do too. In a contract that GoPlus trusts, these are no finding. */
  powers: string[]
}

export const EVM_TOKEN: ContractRules = {
  rules: [
    ...critical('is_honeypot', 'cannot_sell_all', 'owner_change_balance', 'selfdestruct', 'hidden_owner'),
    ...critical('is_airdrop_scam', 'fake_token'),
    rule('critical', 'confiscatory_sell_tax', 'sell_tax', (tax) => tax >= CONFISCATORY_TAX),
    ...warning('is_mintable', 'can_take_back_ownership', 'cannot_buy', 'transfer_pausable', 'is_blacklisted'),
    ...warning('slippage_modifiable', 'is_proxy', 'honeypot_with_same_creator'),
    rule('warning', 'closed_source', 'is_open_source', isZero),
    rule('warning', 'high_buy_tax', 'buy_tax', (tax) => tax >= HIGH_TAX),
    rule('warning', 'high_sell_tax', 'sell_tax', (tax) => tax >= HIGH_TAX),
  ],
  decisive: ['is_honeypot', 'is_mintable', 'hidden_owner'],
  powers: [
    'owner_change_balance',
    'hidden_owner',
    'is_mintable',
    'can_take_back_ownership',
    'transfer_pausable',
    'is_blacklisted',
    'slippage_modifiable',
    'is_proxy',
  ],
}

/** An owner's power is -1 once renounced, 0 if absent, 1 with an ordinary owner, 2 or 3 with a contract or unclear one. */
export const NFT: ContractRules = {
  rules: [
    ...critical('malicious_nft_contract', 'transfer_without_approval'),
    ...warning('privileged_burn', 'privileged_minting', 'self_destruct', 'restricted_approval'),
    ...warning('oversupply_minting', 'nft_proxy'),
    rule('warning', 'closed_source', 'nft_open_source', isZero),
  ],
  decisive: ['malicious_nft_contract'],
  powers: ['privileged_burn', 'privileged_minting', 'restricted_approval', 'nft_proxy'],
}
