import { defineProvider, type SimulatedProvider } from '../provider.ts'

export const scamTonWallet = `0:${'ba'.repeat(32)}`

export const tonApi: SimulatedProvider<undefined> = defineProvider({
  source: 'tonapi',
  prefixes: ['tonapi.io/v2/accounts/'],
  handle(request) {
    const address = decodeURIComponent(new URL(request.url).pathname.slice('/v2/accounts/'.length))
    if (!/^(0|-1):[\da-f]{64}$/.test(address)) return Response.json({ error: "can't decode address" }, { status: 400 })
    return Response.json({
      address,
      balance: 48_000_000_000,
      status: 'active',
      last_activity: 1_760_000_000,
      is_wallet: true,
      ...(address === scamTonWallet && { is_scam: true }),
    })
  },
})
