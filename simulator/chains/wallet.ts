import type { KeyPairSigner } from '@solana/kit'
import { x402Client, x402HTTPClient } from '@x402/core/client'
import type { PaymentPayload, SettleResponse } from '@x402/core/types'
import { ExactEvmScheme } from '@x402/evm/exact/client'
import { ExactEvmSchemeV1 } from '@x402/evm/exact/v1/client'
import { wrapFetchWithPayment } from '@x402/fetch'
import { ExactSvmScheme } from '@x402/svm/exact/client'
import type { PrivateKeyAccount } from 'viem/accounts'
import { BASE } from './evm.ts'
import type { Chains } from './facilitator.ts'
import { SOLANA } from './solana.ts'

export const RAILS = ['Base', 'Base over v1', 'Solana'] as const
export type Rail = (typeof RAILS)[number]

export interface Wallet {
  account: PrivateKeyAccount | KeyPairSigner
  address: string
  /** Pays a 402 by itself. */
  fetch: ReturnType<typeof wrapFetchWithPayment>
  /** Signs a payment for a route without sending it. `terms` stand in for those that the challenge names. */
  sign(url: string, terms?: object): Promise<PaymentPayload>
  getReceipt(headers: Headers): SettleResponse
  /** In millionths of the token. */
  getBalances(): Promise<{ payer: number; payee: number }>
}

const FUNDS = 10_000_000

/** A new payer with some of the local token, $10 by default, and the official client. */
export async function createWallet(chains: Chains, rail: Rail = 'Base', funds: number = FUNDS): Promise<Wallet> {
  const chain = rail === 'Solana' ? chains.solana : chains.evm
  const client = new x402Client().setSpendControls({ maxAmountPerPayment: '$6' })
  const payer = await addPayer(client, chains, rail, funds)
  const http = new x402HTTPClient(client)
  const transport = rail === 'Base over v1' ? fetchAsV1 : fetch

  return {
    account: payer,
    address: payer.address,
    fetch: wrapFetchWithPayment(transport, http),
    async sign(url, terms = {}) {
      const response = await transport(url, { method: 'POST' })
      const required = http.getPaymentRequiredResponse((name) => response.headers.get(name), await response.json())
      return http.createPaymentPayload({ ...required, accepts: required.accepts.map((one) => ({ ...one, ...terms })) })
    },
    getReceipt: (headers: Headers) => http.getPaymentSettleResponse((name) => headers.get(name)),
    getBalances: async () => ({
      payer: await chain.getBalance(payer.address),
      payee: await chain.getBalance(chain.payee),
    }),
  }
}

async function addPayer(
  client: x402Client,
  { evm, solana }: Chains,
  rail: Rail,
  funds: number,
): Promise<Wallet['account']> {
  if (rail === 'Solana') {
    const payer = await solana.createPayer(funds)
    client.register(SOLANA, new ExactSvmScheme(payer, { rpcUrl: solana.url }))
    return payer
  }
  const payer = await evm.createPayer(funds)
  if (rail === 'Base') client.register(BASE, new ExactEvmScheme(payer))
  else client.registerV1('base', new ExactEvmSchemeV1(payer))
  return payer
}

/** A v1 client knows nothing of the v2 header, and reads the body. */
const fetchAsV1: typeof fetch = async (input, init) => {
  const response = await fetch(input, init)
  const headers = new Headers(response.headers)
  headers.delete('payment-required')
  return new Response(response.body, { status: response.status, headers })
}
