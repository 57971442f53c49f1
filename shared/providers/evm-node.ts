import {
  BaseError,
  type Client,
  createClient,
  custom,
  decodeEventLog,
  decodeFunctionResult,
  encodeEventTopics,
  encodeFunctionData,
  type Hex,
  isAddressEqual,
  numberToHex,
  parseAbi,
} from 'viem'
import { getBlock, getChainId, getTransactionReceipt } from 'viem/actions'
import * as z from 'zod'
import { MINUTE, SECOND } from '../platform/time.ts'
import type { ChainNode, PaymentOnChain } from './chain-node.ts'

/** An EIP-3009 authorization. Addresses and the nonce are in lower case, and numbers in decimal. */
export interface Authorization {
  network: string
  asset: Hex
  from: Hex
  to: Hex
  value: string
  validBefore: string
  nonce: Hex
}

const BASE_BLOCK_MS = 2 * SECOND

const abi = parseAbi([
  'function authorizationState(address authorizer, bytes32 nonce) view returns (bool)',
  'event AuthorizationUsed(address indexed authorizer, bytes32 indexed nonce)',
  'event AuthorizationCanceled(address indexed authorizer, bytes32 indexed nonce)',
  'event Transfer(address indexed from, address indexed to, uint256 value)',
])

const hex = (pattern: RegExp) => z.string().toLowerCase().regex(pattern)
const quantity = hex(/^0x[\da-f]+$/)
const word = hex(/^0x[\da-f]{64}$/)
const log = z.object({
  address: hex(/^0x[\da-f]{40}$/),
  topics: z.array(word),
  data: hex(/^0x[\da-f]*$/),
  transactionHash: word,
})

/** viem trusts a node's replies, so each passes its schema before viem reads it. */
const results: Record<string, z.ZodType> = {
  eth_chainId: quantity,
  eth_getBlockByNumber: z.object({ number: quantity, timestamp: quantity }),
  eth_call: word,
  eth_getLogs: z.array(log),
  eth_getTransactionReceipt: z.object({ logs: z.array(log) }),
}

/** Its requests leave through the node alone, once each. */
function connect(node: ChainNode): Client {
  const request = async ({ method, params = [] }: { method: string; params?: unknown[] }) => {
    const result = await node(method, params, results[method] ?? z.never())
    if (result === null) throw new BaseError('The node gave no usable result.')
    return result
  }
  return createClient({ transport: custom({ request }, { retryCount: 0 }), ccipRead: false })
}

/** `since` is a time (epoch ms) at which the authorization was still unused. */
export async function findAuthorization(
  node: ChainNode,
  authorization: Authorization,
  since: number,
): Promise<PaymentOnChain> {
  try {
    return await readAuthorization(connect(node), authorization, since)
  } catch (error) {
    // The node did not answer, or its answer does not decode.
    if (error instanceof BaseError) return { kind: 'undecided' }
    throw error
  }
}

async function readAuthorization(client: Client, authorization: Authorization, since: number): Promise<PaymentOnChain> {
  const { network, asset, from, nonce, validBefore } = authorization
  const [chainId, head] = await Promise.all([getChainId(client), getBlock(client)])
  if (`eip155:${chainId}` !== network) return { kind: 'undecided' }

  // viem's `readContract` would add 110 KB to each bundle, for multicalls and CCIP reads.
  const state = { abi, functionName: 'authorizationState' } as const
  const call = { to: asset, data: encodeFunctionData({ ...state, args: [from, nonce] }) }
  const data = await client.request({ method: 'eth_call', params: [call, numberToHex(head.number)] })
  const isSpent = decodeFunctionResult({ ...state, data })
  if (!isSpent) return { kind: head.timestamp >= BigInt(validBefore) ? 'void' : 'undecided' }

  const blocksBack = BigInt(Math.ceil((Date.now() - since + 5 * MINUTE) / BASE_BLOCK_MS))
  return findUse(client, authorization, head.number > blocksBack ? head.number - blocksBack : 0n)
}

/** A spent nonce proves no payment: the payer may have cancelled it, or signed another transfer with it. */
async function findUse(client: Client, authorization: Authorization, fromBlock: bigint): Promise<PaymentOnChain> {
  const { asset, from, to, value, nonce } = authorization
  const args = { authorizer: from, nonce }
  const used = encodeEventTopics({ abi, eventName: 'AuthorizationUsed', args })
  const cancelled = encodeEventTopics({ abi, eventName: 'AuthorizationCanceled', args })
  const hasTopics = (topics: unknown[]) => (one: { address: Hex; topics: Hex[] }) =>
    one.address === asset && one.topics.join() === topics.join()

  // viem's `getLogs` cannot filter two events by their arguments.
  const topics = [[used[0], cancelled[0]], ...used.slice(1)]
  const filter = { address: asset, topics, fromBlock: numberToHex(fromBlock), toBlock: 'latest' } as const
  const logs = await client.request({ method: 'eth_getLogs', params: [filter] })
  const transaction = logs.find(hasTopics(used))?.transactionHash
  if (!transaction) return { kind: logs.some(hasTopics(cancelled)) ? 'void' : 'undecided' }

  const receipt = await getTransactionReceipt(client, { hash: transaction })
  const own = receipt.logs.filter(({ address }) => address === asset)
  // One transaction may carry many payments. The token logs each one's transfer right after its use.
  const at = own.findIndex(hasTopics(used))
  const next = at < 0 ? undefined : own[at + 1]
  if (!next || !word.safeParse(next.data).success) return { kind: 'undecided' }
  const event = decodeEventLog({ abi, topics: next.topics, data: next.data })
  if (event.eventName !== 'Transfer' || !isAddressEqual(event.args.from, from)) return { kind: 'undecided' }
  const isPaid = isAddressEqual(event.args.to, to) && event.args.value === BigInt(value)
  return isPaid ? { kind: 'paid', transaction } : { kind: 'void' }
}
