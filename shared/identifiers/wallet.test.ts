import { bech32, bech32m } from '@scure/base'
import * as fc from 'fast-check'
import { getAddress } from 'viem'
import { expect, test } from 'vitest'
import { attempt } from './invalid.ts'
import { parseWallet } from './wallet.ts'

const TON_RAW = '0:b113a994b5024a16719f69139328eb759596c38a25f59028b146fecdc3621dfe'
const TON = 'EQCxE6mUtQJKFnGfaROTKOt1lZbDiiX1kCixRv7Nw2Id_sDs'
const TRON = 'TWAFRfZFmhVQZjxM3De7Mp5UZ9sLqWqpHp'
const GENESIS = '1A1zP1eP5QGefi2DMPTfTL5SLmv7DivfNa'
const SEGWIT = 'bc1qw508d6qejxtdg4y5r3zarvary0c5xw7kv8f3t4'
const witness = (coder: typeof bech32, version: number, bytes: number) =>
  coder.encode('bc', [version, ...coder.toWords(new Uint8Array(bytes).fill(7))])

test.each([
  [` 0X${'AB'.repeat(20)}\n`, 'evm', `0x${'ab'.repeat(20)}`],
  [SEGWIT.toUpperCase(), 'bitcoin', SEGWIT],
  [witness(bech32m, 1, 32), 'bitcoin', witness(bech32m, 1, 32)],
  [GENESIS, 'bitcoin', GENESIS],
  [TRON, 'tron', TRON],
  ['41DD791D6B49E190062D650E6A23C575510D35F2F9', 'tron', TRON],
  ['1'.repeat(32), 'solana', '1'.repeat(32)],
  [`So${'1'.repeat(40)}2`, 'solana', `So${'1'.repeat(40)}2`],
  [TON, 'ton', TON_RAW],
  [TON.replace('_', '/'), 'ton', TON_RAW],
  ['UQCxE6mUtQJKFnGfaROTKOt1lZbDiiX1kCixRv7Nw2Id_p0p', 'ton', TON_RAW],
  [TON_RAW.toUpperCase(), 'ton', TON_RAW],
])('%s is one %s wallet', (text, chain, address) => {
  expect(parseWallet(text)).toEqual({ chain, address })
})

test.each([
  [`0x${'aB'.repeat(20)}`, 'EIP-55'],
  [`0x${'a'.repeat(64)}`, '40 hexadecimal digits'],
  [witness(bech32, 1, 32), 'Bitcoin checksum'],
  [witness(bech32m, 0, 20), 'Bitcoin checksum'],
  [witness(bech32, 0, 21), 'Bitcoin checksum'],
  [GENESIS.toLowerCase(), 'Bitcoin checksum'],
  [TON.replace(/s$/, 't'), 'TON checksum'],
  [TRON.replace(/p$/, 'P'), 'Tron checksum'],
  [TRON.toUpperCase(), 'Tron checksum'],
  ['vitalik.eth', 'is not an EVM'],
  ['', 'is not an EVM'],
])('%s is refused: %s', (text, cause) => {
  expect(() => parseWallet(text)).toThrow(cause)
})

test.each([GENESIS, SEGWIT, TON])('no change of one character in %s passes', (address) => {
  const mistyped = [...address].map(
    (old, at) => address.slice(0, at) + (old === 'x' ? 'y' : 'x') + address.slice(at + 1),
  )
  expect(mistyped.filter((text) => attempt(parseWallet, text))).toEqual([])
})

test("viem's checksum case is accepted for any address", async () => {
  const property = fc.property(fc.uint8Array({ minLength: 20, maxLength: 20 }), (bytes) => {
    const address = `0x${Buffer.from(bytes).toString('hex')}`
    expect(parseWallet(getAddress(address)).address).toBe(address)
  })
  await fc.assert(property, { seed: 55 })
})
