import { Refusal } from '../../platform/errors.ts'
import { findSettingFault, isOn, type Settings } from '../../platform/settings.ts'

export interface Network {
  chain: 'evm' | 'solana'
  /** CAIP-2. */
  id: string
  /** Its name in x402 v1, where we take that version. */
  v1Name?: string
  /** USDC. */
  asset: string
  /** The token's EIP-712 domain. */
  domain?: { name: string; version: string }
}

export interface Payee {
  network: Network
  payTo: string
}

const MAIN_NETWORKS: Network[] = [
  {
    chain: 'evm',
    id: 'eip155:8453',
    v1Name: 'base',
    asset: '0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913',
    domain: { name: 'USD Coin', version: '2' },
  },
  {
    chain: 'solana',
    id: 'solana:5eykt4UsFv8P8NJdTREpY1vzqKqZKvdp',
    asset: 'EPjFWdd5AufqSSqeM2qN1xzybapC8G4wEGGkZwyTDt1v',
  },
]

const TEST_NETWORKS: Network[] = [
  {
    chain: 'evm',
    id: 'eip155:84532',
    v1Name: 'base-sepolia',
    asset: '0x036CbD53842c5426634e7929541eC2318f3dCF7e',
    domain: { name: 'USDC', version: '2' },
  },
  {
    chain: 'solana',
    id: 'solana:EtWTRABZaYq6iMfeYKouRu166VU2xqa1',
    asset: '4zMMC9srt5Ri5X14GAgXhaHii3GnPAEERYPJgZJDncDU',
  },
]

const PAYEE_SETTINGS = { evm: 'X402_PAY_TO_EVM', solana: 'X402_PAY_TO_SOLANA' } as const

export function findNetwork(version: 1 | 2, name: string): Network | undefined {
  return [...MAIN_NETWORKS, ...TEST_NETWORKS].find(({ id, v1Name }) => name === (version === 1 ? v1Name : id))
}

/** The networks that have a payee. Throws where this deployment can take no payment at all. */
export function requirePayees(settings: Settings): Payee[] {
  const payees = (isOn(settings.X402_TESTNET) ? TEST_NETWORKS : MAIN_NETWORKS).flatMap((network) => {
    const name = PAYEE_SETTINGS[network.chain]
    const payTo = settings[name]?.trim()
    if (findSettingFault(settings, name))
      throw new Refusal(
        'not_configured',
        `This deployment's ${name} is not an address. A retry cannot help until it is.`,
        { status: 500 },
      )
    return payTo ? [{ network, payTo }] : []
  })
  if (payees.length === 0)
    throw new Refusal(
      'not_configured',
      'Pay-per-call is off: this deployment has neither X402_PAY_TO_EVM nor X402_PAY_TO_SOLANA.',
      { status: 404 },
    )
  if (!settings.X402_FACILITATOR_URL)
    throw new Refusal('not_configured', 'Pay-per-call needs X402_FACILITATOR_URL. A retry cannot help until it is set.')
  return payees
}
