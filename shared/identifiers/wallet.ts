import { parseBitcoinAddress } from './chains/bitcoin.ts'
import { parseEvmAddress } from './chains/evm.ts'
import { parseSolanaAddress } from './chains/solana.ts'
import { parseTonAddress } from './chains/ton.ts'
import { parseTronAddress } from './chains/tron.ts'
import { InvalidValue } from './invalid.ts'
import { refang } from './refang.ts'

export const CHAINS = ['evm', 'solana', 'ton', 'bitcoin', 'tron'] as const
export type Chain = (typeof CHAINS)[number]

export interface Wallet {
  chain: Chain
  /** The one spelling under which the wallet is stored and compared. */
  address: string
}

/** Each gives null for text that is not shaped like its addresses, and throws for a damaged one. */
const PARSERS: Record<Chain, (text: string) => string | null> = {
  evm: parseEvmAddress,
  solana: parseSolanaAddress,
  ton: parseTonAddress,
  bitcoin: parseBitcoinAddress,
  tron: parseTronAddress,
}

/** Tells the chain from the address, and verifies its checksum where the format has one. */
export function parseWallet(text: string): Wallet {
  const plain = refang(text)
  for (const chain of CHAINS) {
    const address = PARSERS[chain](plain)
    if (address) return { chain, address }
  }
  throw new InvalidValue('is not an EVM, Solana, TON, Bitcoin or Tron address')
}
