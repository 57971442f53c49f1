import { getAddress } from 'viem'
import { beforeAll, describe, expect, test } from 'vitest'
import { cast } from '../../simulator/cast.ts'
import { fakeSecret } from '../../simulator/fake-secrets.ts'
import { goPlus, goPlusKey, honeypotToken, phishingWallet, stealableNft } from '../../simulator/providers/goplus.ts'
import { getOfacFile, ofacFeed, sanctionedTronWallet } from '../../simulator/providers/ofac.ts'
import { scamTonWallet } from '../../simulator/providers/tonapi.ts'
import { syncFeeds } from '../../simulator/seed.ts'
import { hasSharedData, readShared } from '../support/shared-data.ts'
import type { Customer } from '../support/stack.ts'
import { useStack } from '../support/use-stack.ts'

const stack = useStack({ settings: { PROVIDER_TIMEOUT_MS: '3000' } })
let customer: Customer

const evm = (byte: string) => `0x${byte.repeat(20)}`
const clean = {
  evm: evm('c1'),
  solana: `So${'1'.repeat(40)}2`,
  ton: `0:${'c1'.repeat(32)}`,
  bitcoin: 'bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4',
  tron: 'TWAFRfZFmhVQZjxM3De7Mp5UZ9sLqWqpHp',
}
const imported = [
  evm('d2'),
  'Ex'.padEnd(44, 'a'),
  'EQCxE6mUtQJKFnGfaROTKOt1lZbDiiX1kCixRv7Nw2Id_sDs',
  '1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa',
]

async function ask(name: string, body: object) {
  const answer = await customer.check(name, body)
  return { ...answer, charged: answer.headers.get('x-rs-charged-usd') }
}
const replyWith = (body: object) => stack.simulator.serve('api.gopluslabs.io/', () => Response.json(body))

beforeAll(async () => {
  customer = await stack.createCustomer({ credits_usd: 1000 })
})

test('before the sanctions list is loaded, no wallet is LOW', async () => {
  expect(await ask('wallet-risk', { address: clean.evm })).toMatchObject({
    charged: '0.00',
    data: { risk_level: 'UNKNOWN', degraded: true, metadata: { sanctioned: null, in_corpus: null } },
  })
  expect((await ask('wallet-risk', { address: clean.bitcoin })).status).toBe(500)
})

test.each([
  ['ETH', ['evm']],
  ['XBT', ['bitcoin']],
  ['TRX', ['tron']],
  ['USDT', ['evm', 'bitcoin', 'tron']],
])('after a sync without the %s list, no wallet on %j is LOW', async (asset, chains) => {
  stack.simulator.serve(getOfacFile(asset), () => new Response('404: Not Found', { status: 404 }))
  await syncFeeds(stack.admin, { feed: 'ofac', force: true })
  for (const [chain, address] of Object.entries(clean)) {
    const { data, charged } = await ask('wallet-risk', { address })
    const isLost = chains.includes(chain)
    expect([data.outcome, data.metadata.sanctioned, charged], chain).toEqual(
      isLost ? ['unknown', null, '0.00'] : ['clean', false, '0.05'],
    )
    expect(JSON.stringify(data.consulted).includes(`without its addresses for ${asset}`)).toBe(isLost)
  }
})

describe('wallets', () => {
  beforeAll(async () => {
    stack.simulator.reset()
    await syncFeeds(stack.admin, { feed: 'ofac' })
    await stack.admin('corpus/import', {
      kind: 'indicator',
      source: 'test',
      records: imported.map((value) => ({ value })),
    })
  })

  test.each(Object.entries(clean))('an unlisted %s wallet is LOW', async (chain, address) => {
    expect(await ask('wallet-risk', { address })).toMatchObject({
      charged: '0.05',
      data: { address, chain, risk_level: 'LOW', risk_flags: [], degraded: false },
    })
  })

  test.each(imported)('%s is HIGH for being in the corpus', async (address) => {
    expect((await ask('wallet-risk', { address })).data).toMatchObject({
      risk_level: 'HIGH',
      risk_flags: ['ioc_corpus'],
    })
  })

  test('a Tron wallet is screened by OFAC and by GoPlus, or by OFAC alone should GoPlus not cover Tron', async () => {
    const getLevel = async (address: string) => (await ask('wallet-risk', { address })).data.risk_level
    expect(await getLevel(sanctionedTronWallet)).toBe('HIGH')
    expect(stack.simulator.seen('goplus')[0]?.url.search).toBe('?chain_id=tron')
    replyWith({ code: 5000 })
    expect(await getLevel(clean.tron)).toBe('UNKNOWN')
    replyWith({ code: 2022 })
    expect(await getLevel(clean.tron)).toBe('LOW')
  })

  test('a flag counts also in a report that lacks most of the others', async () => {
    replyWith({ code: 1, result: { phishing_activities: '1' } })
    expect((await ask('wallet-risk', { address: clean.evm })).data).toMatchObject({
      risk_level: 'HIGH',
      degraded: true,
    })
  })

  test("the providers' flags set the level", async () => {
    stack.simulator.state(goPlus).set(evm('e3'), { mixer: '1', contract_address: '1', reinit: '' })
    const { data } = await ask('wallet-screen-batch', { addresses: [phishingWallet, evm('e3'), scamTonWallet] })
    expect(data.results).toMatchObject([
      { risk_level: 'HIGH', risk_flags: ['phishing_activities', 'blacklist_doubt'] },
      { risk_level: 'MEDIUM', risk_flags: ['mixer'] },
      { risk_level: 'HIGH', risk_flags: ['scam'] },
    ])
    const { metadata } = (await ask('wallet-risk', { address: evm('e3') })).data
    expect(metadata).toMatchObject({ is_contract: true, undetermined_flags: ['reinit'] })
  })

  test.each([
    [{ code: 4029, message: 'too many requests' }, 'rate_limited'],
    [{ code: 2, result: { sanctioned: '0' } }, 'failed'],
    [{ code: 5000 }, 'failed'],
    [{ code: 1, result: {} }, 'failed'],
    [{ code: 1, result: { sanctioned: '0', mixer: '0', contract_address: '0' } }, 'failed'],
  ])('%j from GoPlus is no clean answer, and hides no sanction', async (reply, status) => {
    replyWith(reply)
    const unlisted = await ask('wallet-risk', { address: clean.evm })
    expect(unlisted).toMatchObject({ charged: '0.00', data: { risk_level: 'UNKNOWN', degraded: true } })
    expect(unlisted.data.consulted).toContainEqual(expect.objectContaining({ source: 'goplus', status }))
    expect(await ask('scan-wallet', { address: cast.sanctionedWallet })).toMatchObject({
      charged: '0.10',
      data: { risk_level: 'HIGH', risk_flags: ['sanctioned'], degraded: true },
    })
  })

  test('a batch keeps its order, reports a bad address in place, and asks once for a repeated one', async () => {
    const pastedKey = `0x${'9f'.repeat(32)}`
    const addresses = [clean.evm, 'nonsense', cast.sanctionedWallet, getAddress(clean.evm), pastedKey]
    const { data, charged } = await ask('wallet-screen-batch', { addresses })
    expect(data).toMatchObject({ screened: 5, high_risk: 1, degraded: true })
    expect(data.results).toMatchObject([
      { address: clean.evm, risk_level: 'LOW', degraded: false },
      {
        address: 'nonsense',
        chain: null,
        risk_level: 'UNKNOWN',
        error: expect.stringContaining('addresses[1] is not'),
      },
      { risk_level: 'HIGH' },
      { address: clean.evm, risk_level: 'LOW' },
      { address: null },
    ])
    expect([charged, stack.simulator.seen('goplus').length]).toEqual(['0.50', 2])
    expect((await ask('wallet-screen-batch', { addresses: ['nonsense'] })).charged).toBe('0.00')
  })

  test('a batch does not echo an API key that was sent as an address', async () => {
    const keys = [fakeSecret('redshank_key'), fakeSecret('github_pat')]
    const { data } = await ask('wallet-screen-batch', { addresses: [clean.evm, ...keys] })
    expect(data.results).toMatchObject([{ address: clean.evm }, { address: null }, { address: null }])
  })

  test('addresses that hang do not starve the rest of a batch', async () => {
    stack.simulator.fail('goplus', 'timeout', { when: ({ url }) => url.pathname.includes('0xf') })
    const addresses = ['f0', 'f1', 'f2', 'f3', 'f4', 'f5', 'a0', 'a1', 'a2', 'a3'].map(evm)
    const { data } = await ask('wallet-screen-batch', { addresses })
    expect(data.results.map((item: any) => item.risk_level)).toEqual([
      ...Array(6).fill('UNKNOWN'),
      ...Array(4).fill('LOW'),
    ])
  })

  test.each([56, '56', '0x38'])('chain_id %j reaches GoPlus as 56', async (chain_id) => {
    expect((await ask('scan-wallet', { address: clean.evm, chain_id })).data.chain_id).toBe('56')
    expect(stack.simulator.seen('goplus')[0]?.url.search).toBe('?chain_id=56')
  })

  test.skipIf(!hasSharedData)('every OFAC sample is HIGH in every spelling while GoPlus is down', async () => {
    const listed = ['XBT', 'ETH', 'USDT', 'TRX'].flatMap((asset) => {
      const text = readShared(`providers/ofac/sanctioned_addresses_${asset}.txt`)
      stack.simulator.state(ofacFeed).set(getOfacFile(asset), text)
      return text.split(/\s+/).filter(Boolean)
    })
    await syncFeeds(stack.admin, { feed: 'ofac', force: true })
    stack.simulator.fail('goplus', '500')
    const spellings = listed.flatMap((address) => {
      if (address.startsWith('0x')) return [address.toLowerCase(), address.toUpperCase(), getAddress(address)]
      return address.startsWith('bc1') ? [address, address.toUpperCase()] : [address]
    })
    expect(listed.length).toBeGreaterThan(500)
    while (spellings.length > 0) {
      const addresses = spellings.splice(0, 10)
      const { data } = await ask('wallet-screen-batch', { addresses })
      expect(data.results).toMatchObject(addresses.map(() => ({ risk_level: 'HIGH', risk_flags: ['sanctioned'] })))
    }
  })
})

describe('contracts', () => {
  test('a honeypot is HIGH, and a token with every decisive answer is LOW', async () => {
    expect((await ask('token-security', { contract_address: getAddress(honeypotToken) })).data).toMatchObject({
      risk_level: 'HIGH',
      critical_flags: ['is_honeypot', 'confiscatory_sell_tax'],
      warning_flags: ['is_mintable', 'high_sell_tax'],
      holder_count: 1204,
    })
    expect((await ask('token-security', { contract_address: clean.evm })).data.risk_level).toBe('LOW')
  })

  test.each([
    ['token-security', null],
    ['token-security', { is_honeypot: '' }],
    ['nft-security', null],
    ['nft-security', { malicious_nft_contract: null }],
  ])('%s with the report %j is UNKNOWN and free', async (name, report) => {
    stack.simulator.state(goPlus).set(evm('0d'), report)
    const answer = await ask(name, { contract_address: evm('0d') })
    expect(answer).toMatchObject({ charged: '0.00', data: { risk_level: 'UNKNOWN', degraded: true } })
    expect(answer.data.undetermined_flags).toContain(name === 'nft-security' ? 'malicious_nft_contract' : 'is_honeypot')
  })

  test('a report with little but its decisive answers is UNKNOWN', async () => {
    replyWith({ code: 1, result: { [clean.evm]: { is_honeypot: '0', is_mintable: '0', hidden_owner: '0' } } })
    const { data } = await ask('token-security', { contract_address: clean.evm })
    expect(data).toMatchObject({ risk_level: 'UNKNOWN', outcome: 'unknown' })
    expect(data.consulted).toContainEqual(expect.objectContaining({ source: 'goplus', status: 'stale' }))
  })

  const trusted = { outcome: 'clean', risk_level: 'LOW', trusted: true, critical_flags: [], warning_flags: [] }
  test.skipIf(!hasSharedData).each([
    ['token-security-usdt', { ...trusted, issuer_powers: expect.arrayContaining(['owner_change_balance']) }],
    [
      'token-security-usdc',
      { ...trusted, issuer_powers: ['is_proxy'], undetermined_flags: expect.arrayContaining(['is_mintable']) },
    ],
    [
      'solana-usdc',
      { ...trusted, issuer_powers: ['mintable', 'freezable', 'metadata_mutable'], undetermined_flags: [] },
    ],
    [
      'solana-fee-trap.constructed',
      {
        risk_level: 'HIGH',
        critical_flags: ['confiscatory_transfer_fee', 'frozen_by_default', 'malicious_creator', 'malicious_authority'],
        warning_flags: ['transfer_fee_upgradable', 'high_transfer_fee'],
      },
    ],
  ])('the sample %s is read', async (name, expected) => {
    const sample = JSON.parse(readShared(`providers/goplus/${name}.json`))
    replyWith(sample)
    expect((await ask('token-security', { contract_address: Object.keys(sample.result)[0] })).data).toMatchObject(
      expected,
    )
  })

  test.each([
    [{ owner_change_balance: '1' }, 'HIGH'],
    [{ owner_change_balance: '1', trust_list: '1' }, 'LOW'],
    [{ is_honeypot: '1', trust_list: '1' }, 'HIGH'],
    [{ is_honeypot: '', trust_list: '1' }, 'UNKNOWN'],
  ])("trust excuses an issuer's powers and nothing else: %j is %s", async (report, level) => {
    stack.simulator.state(goPlus).set(evm('0f'), report)
    expect((await ask('token-security', { contract_address: evm('0f') })).data.risk_level).toBe(level)
  })

  test.each([
    [{ current_fee_rate: { fee_rate: '0.02' } }, 'LOW'],
    [{ current_fee_rate: { fee_rate: '200' } }, 'LOW'],
    [{ current_fee_rate: { fee_rate: '1500' } }, 'MEDIUM'],
    [{ current_fee_rate: { fee_rate: '1' } }, 'HIGH'],
    [{ current_fee_rate: { fee_rate: '0' }, scheduled_fee_rate: [{ fee_rate: '0.9' }] }, 'HIGH'],
  ])('a Solana transfer fee of %j is %s', async (transfer_fee, level) => {
    stack.simulator.state(goPlus).set(clean.solana, { transfer_fee })
    expect((await ask('token-security', { contract_address: clean.solana })).data.risk_level).toBe(level)
  })

  test('a Solana mint is told from its address', async () => {
    stack.simulator.state(goPlus).set(clean.solana, { freezable: { status: '1', authority: [] } })
    const { data } = await ask('token-security', { contract_address: clean.solana })
    expect(data).toMatchObject({
      chain_id: 'solana',
      warning_flags: ['freezable'],
      undetermined_flags: [],
      token_symbol: 'EXM',
    })
  })

  test("an owner's power over NFTs counts unless it was renounced", async () => {
    stack.simulator.state(goPlus).set(evm('0e'), { transfer_without_approval: { value: -1 } })
    expect((await ask('nft-security', { contract_address: evm('0e') })).data.risk_level).toBe('LOW')
    expect((await ask('nft-security', { contract_address: stealableNft })).data).toMatchObject({
      risk_level: 'HIGH',
      risk_flags: ['transfer_without_approval'],
      nft_symbol: 'WADE',
    })
  })

  test('a contract in the corpus is HIGH while GoPlus is down, and any other is a 502', async () => {
    stack.simulator.fail('goplus', '500')
    expect((await ask('token-security', { contract_address: imported[0] })).data.risk_level).toBe('HIGH')
    expect((await ask('token-security', { contract_address: clean.evm })).status).toBe(502)
  })
})

test.each([
  ['wallet-risk', { address: `0x${'aB'.repeat(20)}` }, 'address fails its EIP-55 checksum'],
  ['scan-wallet', { address: clean.bitcoin }, 'address must be an EVM address'],
  ['scan-wallet', { address: clean.evm, chain_id: '1/../x' }, 'chain_id must be a chain number'],
  ['scan-wallet', { address: clean.evm, chain_id: 999 }, 'chain_id names a chain that GoPlus does not cover'],
  ['token-security', { contract_address: clean.evm, chain_id: 999 }, 'a chain that GoPlus does not cover'],
  ['token-security', { contract_address: clean.solana, chain_id: 1 }, 'chain_id does not fit'],
  ['wallet-screen-batch', { addresses: Array(11).fill(clean.evm) }, 'addresses may hold at most 10'],
])('%s refuses %j', async (name, request, error) => {
  expect(await ask(name, request)).toMatchObject({ status: 400, body: { error: expect.stringContaining(error) } })
})

test('with a GoPlus key, one access token serves later calls', async () => {
  await stack.restart(goPlusKey)
  for (const _ of [1, 2]) expect((await ask('token-security', { contract_address: clean.evm })).status).toBe(200)
  const sent = stack.simulator.seen('goplus').map(({ method, headers }) => [method, headers.has('authorization')])
  expect(sent).toEqual([
    ['POST', false],
    ['GET', true],
    ['GET', true],
  ])
})
