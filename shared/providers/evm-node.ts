import { keccak_256 } from '@noble/hashes/sha3.js'
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js'
import * as z from 'zod'
import { MINUTE, SECOND } from '../platform/time.ts'
import type { ChainNode, ChainOutcome } from './chain-node.ts'

/** An EIP-3009 authorization. Addresses and the nonce are in lower case, and numbers in decimal. */
export interface Authorization {
  network: string
  asset: string
  from: string
  to: string
  value: string
  validBefore: string
  nonce: string
}

const BASE_BLOCK_MS = 2 * SECOND

const quantity = z
  .string()
  .regex(/^0x[0-9a-f]+$/i)
  .transform(BigInt)
const hex = z.string().toLowerCase()
const block = z.object({ number: quantity, timestamp: quantity })
const event = z.object({ address: hex, topics: z.array(hex), data: hex, transactionHash: hex })
const receipt = z.object({ logs: z.array(event) })

const toTopic = (signature: string) => `0x${bytesToHex(keccak_256(utf8ToBytes(signature)))}`
const toWord = (value: string) => `0x${BigInt(value).toString(16).padStart(64, '0')}`
const toQuantity = (value: bigint) => `0x${value.toString(16)}`

/** `since` is a time (epoch ms) at which the authorization was still unused. */
export async function findAuthorization(
  node: ChainNode,
  authorization: Authorization,
  since: number,
): Promise<ChainOutcome> {
  const { network, asset, from, nonce, validBefore } = authorization
  const [chainId, head] = await Promise.all([
    node('eth_chainId', [], quantity),
    node('eth_getBlockByNumber', ['latest', false], block),
  ])
  if (!head || `eip155:${chainId}` !== network) return { kind: 'undecided' }

  const data = toTopic('authorizationState(address,bytes32)').slice(0, 10) + toWord(from).slice(2) + nonce.slice(2)
  const used = await node('eth_call', [{ to: asset, data }, toQuantity(head.number)], quantity)
  if (used === null) return { kind: 'undecided' }
  if (used === 0n) return { kind: head.timestamp >= BigInt(validBefore) ? 'void' : 'undecided' }

  const blocksBack = BigInt(Math.ceil((Date.now() - since + 5 * MINUTE) / BASE_BLOCK_MS))
  return findUse(node, authorization, head.number > blocksBack ? head.number - blocksBack : 0n)
}

/** A spent nonce proves no payment: the payer may have cancelled it, or signed another transfer with it. */
async function findUse(node: ChainNode, authorization: Authorization, fromBlock: bigint): Promise<ChainOutcome> {
  const { asset, from, to, value, nonce } = authorization
  const used = toTopic('AuthorizationUsed(address,bytes32)')
  const topics = [[used, toTopic('AuthorizationCanceled(address,bytes32)')], toWord(from), nonce]
  const filter = { address: asset, topics, fromBlock: toQuantity(fromBlock), toBlock: 'latest' }
  const [use] = (await node('eth_getLogs', [filter], z.array(event))) ?? []
  if (!use) return { kind: 'undecided' }
  if (use.topics[0] !== used) return { kind: 'void' }

  const events = (await node('eth_getTransactionReceipt', [use.transactionHash], receipt))?.logs ?? []
  const own = events.filter(({ address }) => address === asset)
  // One transaction may carry many payments. The token logs each one's transfer right after its use.
  const at = own.findIndex((one) => one.topics.join() === use.topics.join())
  if (at < 0) return { kind: 'undecided' }
  const transfer = own[at + 1]
  const wanted = [toTopic('Transfer(address,address,uint256)'), toWord(from), toWord(to)]
  const isPaid = transfer?.topics.join() === wanted.join() && transfer.data === toWord(value)
  return isPaid ? { kind: 'paid', transaction: use.transactionHash } : { kind: 'void' }
}
