import { cast } from '../cast.ts'
import { defineFileFeed } from '../feed-file.ts'

const LISTS = 'raw.githubusercontent.com/0xB10C/ofac-sanctioned-digital-currency-addresses/lists/'

export const getOfacFile = (asset: string) => `${LISTS}sanctioned_addresses_${asset}.txt`

export const ofacFeed = defineFileFeed('ofac', [LISTS], () => ({
  [getOfacFile('ETH')]: `0x${cast.sanctionedWallet.slice(2).toUpperCase()}\n`,
  [getOfacFile('USDT')]: `0x${'5b'.repeat(20)}\n`,
}))
