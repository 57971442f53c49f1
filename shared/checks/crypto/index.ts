import { nftSecurity } from './nft-security.ts'
import { scanWallet } from './scan-wallet.ts'
import { tokenSecurity } from './token-security.ts'
import { walletRisk } from './wallet-risk.ts'
import { walletScreenBatch } from './wallet-screen-batch.ts'

export const cryptoChecks = [walletRisk, walletScreenBatch, scanWallet, tokenSecurity, nftSecurity] as const
