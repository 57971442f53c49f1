import { bech32 } from '@scure/base'
import { parseWallet } from '../../shared/identifiers/wallet.ts'
import { cast } from '../cast.ts'
import { defineFileFeed } from '../feed-file.ts'

const LISTS = 'raw.githubusercontent.com/0xB10C/ofac-sanctioned-digital-currency-addresses/lists/'

export const getOfacFile = (asset: string) => `${LISTS}sanctioned_addresses_${asset}.txt`

export const sanctionedTronWallet = parseWallet(`41${'5a'.repeat(20)}`).address
const sanctionedBitcoinWallet = bech32.encode('bc', [0, ...bech32.toWords(new Uint8Array(20).fill(0x5a))])

export const ofacFeed = defineFileFeed('ofac', [LISTS], () => ({
  [getOfacFile('ETH')]: `0x${cast.sanctionedWallet.slice(2).toUpperCase()}\n`,
  [getOfacFile('USDT')]: `0x${'5b'.repeat(20)}\n`,
  [getOfacFile('XBT')]: `${sanctionedBitcoinWallet}\n`,
  [getOfacFile('TRX')]: `${sanctionedTronWallet}\n`,
}))
