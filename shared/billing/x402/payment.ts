import { Buffer } from 'node:buffer'
import type { Hex } from 'viem'
import * as z from 'zod'
import { parseSolanaTransaction, type SolanaTransaction } from '../../identifiers/solana-transaction.ts'
import { validate } from '../../identifiers/validate.ts'
import { Refusal } from '../../platform/errors.ts'
import { sha256Hex } from '../../platform/vault.ts'
import type { Authorization } from '../../providers/evm-node.ts'
import { decodeJson } from '../../providers/provider.ts'
import { findNetwork, type Network } from './networks.ts'

/** What the payer signed, in the form in which a chain can be asked about it. */
export type Transfer = ({ chain: 'evm' } & Authorization) | ({ chain: 'solana'; network: string } & SolanaTransaction)

/** A payment as it was presented. Nothing in it is verified. */
export interface Payment {
  version: 1 | 2
  network: Network
  /** The terms that a v2 client says it accepted. */
  accepted?: { amount?: string; asset?: string; payTo?: string }
  payload: object
  transfer: Transfer
  /** The same for every spelling and signature of one payment. */
  key: string
  /** The same for every spelling of one signed payment. */
  proof: string
}

/** The payment is not taken, and no money moved for this request. The caller gets a new challenge. */
export class PaymentRefused extends Error {}

/** A verified payment that could not be settled. */
export class SettlementFailed extends PaymentRefused {
  /** The facilitator's code, if it gave one. */
  readonly reason: string

  constructor(reason = '') {
    super(`The payment could not be settled${reason && ` (${reason})`}, and nothing was charged.`)
    this.reason = reason
  }
}

const hex = (digits: string) => z.string().regex(new RegExp(`^0x[0-9a-fA-F]${digits}$`))
const amount = z.union([z.string().regex(/^\d{1,78}$/), z.int().min(0)]).transform((value) => BigInt(value).toString())

const kind = { scheme: z.string(), network: z.string() }
const terms = { amount: amount.optional(), asset: z.string().optional(), payTo: z.string().optional() }
const envelopeSchema = z.discriminatedUnion('x402Version', [
  z.object({ x402Version: z.literal(1), ...kind }),
  z.object({ x402Version: z.literal(2), accepted: z.object({ ...kind, ...terms }) }),
])

const evmSchema = z.object({
  payload: z.object({
    signature: hex('+'),
    authorization: z.object({
      from: hex('{40}'),
      to: hex('{40}'),
      value: amount,
      validAfter: amount,
      validBefore: amount,
      nonce: hex('{64}'),
    }),
  }),
})
const solanaSchema = z.object({ payload: z.object({ transaction: z.string() }) })

export function encodeHeader(value: object): string {
  return Buffer.from(JSON.stringify(value)).toString('base64')
}

/** Reads `PAYMENT-SIGNATURE` or `X-PAYMENT`. A malformed one is a 400. */
export function parsePayment(header: string): Payment {
  const json = decodeJson(Buffer.from(header, 'base64'))
  if (json === undefined) throw malformed('It must be JSON in base64.')
  const envelope = parse(envelopeSchema, json)
  const version = envelope.x402Version
  const named = version === 1 ? envelope : envelope.accepted
  if (named.scheme !== 'exact') throw new PaymentRefused('The payment must use the scheme "exact".')
  const network = findNetwork(version, named.network)
  if (!network) throw new PaymentRefused("The payment's network is not one that this route accepts.")
  const signed = network.chain === 'evm' ? readEvm(network, json) : readSolana(network, json)
  return { version, network, ...(version === 2 && { accepted: envelope.accepted }), ...signed }
}

function readEvm({ id: network, asset }: Network, json: unknown) {
  const { payload } = parse(evmSchema, json)
  const { from, to, value, validAfter, validBefore, nonce } = payload.authorization
  const transfer: Transfer = {
    chain: 'evm',
    network,
    asset: asset.toLowerCase() as Hex,
    from: from.toLowerCase() as Hex,
    to: to.toLowerCase() as Hex,
    value,
    validBefore,
    nonce: nonce.toLowerCase() as Hex,
  }
  const key = hash(network, transfer.asset, transfer.from, transfer.nonce)
  return {
    payload,
    transfer,
    key,
    proof: hash(key, transfer.to, value, validAfter, validBefore, payload.signature.toLowerCase()),
  }
}

function readSolana({ id: network }: Network, json: unknown) {
  // The facilitator is sent the very bytes that were read here, however it would have decoded the client's text.
  const transaction = Buffer.from(parse(solanaSchema, json).payload.transaction, 'base64').toString('base64')
  const outline = parseSolanaTransaction(transaction)
  if (!outline) throw malformed('payload.transaction must be a Solana transaction with a fee payer and a signer.')
  const transfer: Transfer = { chain: 'solana', network, ...outline }
  const key = hash(network, outline.messageHash)
  return { payload: { transaction }, transfer, key, proof: hash(key, outline.signatures) }
}

function hash(...parts: string[]): string {
  return sha256Hex(parts.join('\n'))
}

function parse<T>(schema: z.ZodType<T>, json: unknown): T {
  const result = validate(schema, json, 'It')
  if (!result.ok) throw malformed(result.reason)
  return result.value
}

function malformed(reason: string): Refusal {
  return new Refusal('invalid_request', `The payment header is malformed. ${reason}`)
}
