import type { PaymentRequired } from '@x402/core/types'
import { formatUsd } from '../../shared/platform/money.ts'
import { cast } from '../cast.ts'
import type { PaidDemo } from '../demo.ts'
import type { Simulator } from '../simulator.ts'
import { type Chains, startChains } from './facilitator.ts'
import { createWallet } from './wallet.ts'

type Answer = { ok: true; data: { found: boolean; stealer_count: number } } | { ok: false; error: string }

/** Starts the local chains and the official facilitator behind the simulator. */
export async function startPaidDemo(simulator: Simulator): Promise<PaidDemo> {
  const chains = await startChains()
  chains.serveBehind(simulator)
  return { settings: chains.settings, pay: (serviceUrl) => makePaidCall(chains, serviceUrl), stop: chains.stop }
}

export async function makePaidCall(chains: Chains, serviceUrl: string): Promise<string[]> {
  const wallet = await createWallet(chains)
  const describeBalances = async () => {
    const { payer, payee } = await wallet.getBalances()
    return `payer ${formatUsd(payer)} USDC, payee ${formatUsd(payee)} USDC`
  }
  const url = `${serviceUrl}/v1/payg/infostealer`
  const request = { method: 'POST', body: JSON.stringify({ email: cast.exposedEmail }) }

  const before = await describeBalances()
  const challenge = await fetch(url, request)
  const { error, accepts } = (await challenge.json()) as PaymentRequired
  const response = await wallet.fetch(url, request)
  const answer = (await response.json()) as Answer
  if (!answer.ok) throw new Error(`The paid call answered ${response.status}: ${answer.error}`)
  const { network, transaction } = wallet.getReceipt(response.headers)

  return [
    `POST ${url} ${request.body}`,
    `Before     ${before}`,
    `Challenge  ${challenge.status} ${error} Pay to ${accepts[0]?.payTo}`,
    `Answer     ${response.status} found: ${answer.data.found}, stealer_count: ${answer.data.stealer_count}`,
    `Receipt    ${transaction} on a local chain as ${network}`,
    `After      ${await describeBalances()}`,
  ]
}
