import { base58 } from '@scure/base'
import { defineProvider, type SimulatedProvider } from '../provider.ts'

export const FACILITATOR_HOST = 'facilitator.example'

const solanaAddress = (byte: number) => base58.encode(new Uint8Array(32).fill(byte))
const NO_CHAIN = 'simulated_facilitator_has_no_chain'

/** Enough for challenges and discovery. It has no chain behind it, so it refuses every payment; `chains/` has one. */
export const facilitator: SimulatedProvider<undefined> = defineProvider({
  source: 'facilitator',
  prefixes: [`${FACILITATOR_HOST}/`],
  settings: {
    X402_FACILITATOR_URL: `https://${FACILITATOR_HOST}`,
    X402_PAY_TO_EVM: `0x${'42'.repeat(20)}`,
    X402_PAY_TO_SOLANA: solanaAddress(42),
  },
  handle({ method, url }) {
    const route = `${method} ${new URL(url).pathname}`
    if (route === 'POST /verify') return Response.json({ isValid: false, invalidReason: NO_CHAIN })
    if (route === 'POST /settle') return Response.json({ success: false, errorReason: NO_CHAIN, transaction: '' })
    if (route !== 'GET /supported') return new Response('Not Found', { status: 404 })
    const extra = { feePayer: solanaAddress(7) }
    const kinds = [
      ...['base', 'base-sepolia'].map((network) => ({ x402Version: 1, network })),
      ...['eip155:8453', 'eip155:84532'].map((network) => ({ x402Version: 2, network })),
      { x402Version: 2, network: 'solana:5eykt4UsFv8P8NJdTREpY1vzqKqZKvdp', extra },
      { x402Version: 2, network: 'solana:EtWTRABZaYq6iMfeYKouRu166VU2xqa1', extra },
    ]
    return Response.json({ kinds: kinds.map((kind) => ({ ...kind, scheme: 'exact' })), extensions: [], signers: {} })
  },
})
