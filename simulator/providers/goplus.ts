import { createHash, randomUUID } from 'node:crypto'
import { defineProvider, type SimulatedProvider } from '../provider.ts'

/** Members that replace those of an unremarkable report, by address. Null is an address that GoPlus does not know. */
export type GoPlusState = Map<string, Record<string, unknown> | null>

export const phishingWallet = `0x${'ba'.repeat(20)}`
export const honeypotToken = `0x${'7e'.repeat(20)}`
export const stealableNft = `0x${'4f'.repeat(20)}`
/** Not among the simulator's settings, since most deployments call GoPlus without a key. */
export const goPlusKey = { GOPLUS_APP_KEY: randomUUID(), GOPLUS_APP_SECRET: randomUUID() }

const ACCESS_TOKEN = `Bearer ${randomUUID()}`
const CHAINS = ['1', '56', '137', '42161', '10', '8453', '43114', '324', '59144', '534352', '100', 'solana', 'tron']

const fill = (names: string, value: unknown) => Object.fromEntries(names.split(/\s+/).map((name) => [name, value]))

const ADDRESS = {
  ...fill(
    `sanctioned cybercrime money_laundering financial_crime darkweb_transactions phishing_activities stealing_attack
     blackmail_activities blacklist_doubt honeypot_related_address mixer fake_kyc fake_token fake_standard_interface
     gas_abuse reinit malicious_mining_activities number_of_malicious_contracts_created contract_address`,
    '0',
  ),
  data_source: '',
}
const TOKEN = {
  ...fill(
    `is_honeypot is_mintable hidden_owner can_take_back_ownership owner_change_balance selfdestruct cannot_buy
     cannot_sell_all transfer_pausable is_blacklisted slippage_modifiable is_proxy honeypot_with_same_creator buy_tax
     sell_tax`,
    '0',
  ),
  is_open_source: '1',
  token_name: 'Example Token',
  token_symbol: 'EXT',
  holder_count: '1204',
}
const SOLANA_TOKEN = {
  ...fill('mintable freezable closable balance_mutable_authority metadata_mutable', { status: '0', authority: [] }),
  ...fill('transfer_fee_upgradable transfer_hook_upgradable default_account_state_upgradable', {
    status: '0',
    authority: [],
  }),
  creators: [],
  default_account_state: '1',
  transfer_fee: {},
  none_transferable: '0',
  transfer_hook: [],
  metadata: { name: 'Example Mint', symbol: 'EXM' },
}
const NFT = {
  ...fill('malicious_nft_contract nft_proxy restricted_approval oversupply_minting', 0),
  ...fill('privileged_minting privileged_burn self_destruct transfer_without_approval', { value: 0 }),
  nft_open_source: 1,
  nft_name: 'Example Waders',
  nft_symbol: 'WADE',
}

const succeed = (result: unknown) => Response.json({ code: 1, message: 'OK', result })
const refuse = (code: number, message: string) => Response.json({ code, message, result: null })

export const goPlus: SimulatedProvider<GoPlusState> = defineProvider<GoPlusState>({
  source: 'goplus',
  prefixes: ['api.gopluslabs.io/api/v1/'],
  createState: () =>
    new Map([
      [phishingWallet, { phishing_activities: '1', blacklist_doubt: '1', data_source: 'Example Labs' }],
      [honeypotToken, { is_honeypot: '1', is_mintable: '1', sell_tax: '1' }],
      [stealableNft, { transfer_without_approval: { value: 1, owner_address: phishingWallet, owner_type: 'eoa' } }],
    ]),
  handle(request, state) {
    const { pathname, searchParams } = new URL(request.url)
    const [route, parameter = ''] = pathname.split('/').slice(3)
    if (route === 'token' && request.method === 'POST') return grantToken(request)
    if ((request.headers.get('authorization') ?? ACCESS_TOKEN) !== ACCESS_TOKEN) return refuse(4023, 'Token not found')

    const isWallet = route === 'address_security'
    const chain = isWallet ? searchParams.get('chain_id') : route === 'solana' ? route : parameter
    const address = isWallet ? parameter : searchParams.get('contract_addresses')
    if (!CHAINS.includes(chain ?? '')) return refuse(2022, 'The main chain is not supported')
    if (!address) return refuse(5006, 'Param error')
    const changes = state.get(address)

    if (isWallet) return succeed({ ...ADDRESS, ...(chain === 'solana' && { contract_address: '-1' }), ...changes })
    if (route === 'nft_security') return changes === null ? refuse(2021, 'No info') : succeed({ ...NFT, ...changes })
    if (route !== 'token_security' && parameter !== 'token_security') return new Response('Not Found', { status: 404 })
    return succeed(
      changes === null ? {} : { [address]: { ...(chain === 'solana' ? SOLANA_TOKEN : TOKEN), ...changes } },
    )
  },
})

async function grantToken(request: Request): Promise<Response> {
  const { app_key, time, sign } = (await request.json()) as Record<string, unknown>
  const expected = createHash('sha1').update(`${goPlusKey.GOPLUS_APP_KEY}${time}${goPlusKey.GOPLUS_APP_SECRET}`)
  if (app_key !== goPlusKey.GOPLUS_APP_KEY) return refuse(4010, 'App key does not exist')
  if (sign !== expected.digest('hex')) return refuse(4012, 'Wrong signature')
  return succeed({ access_token: ACCESS_TOKEN, expires_in: 7200 })
}
