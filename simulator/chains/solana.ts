import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import {
  type Address,
  address,
  assertAccountExists,
  type EncodedAccount,
  generateKeyPairSigner,
  getSignatureFromTransaction,
  getTransactionDecoder,
  type KeyPairSigner,
  type Lamports,
  lamports,
  type MaybeEncodedAccount,
  type ReadonlyUint8Array,
  type Transaction,
} from '@solana/kit'
import {
  AccountState,
  findAssociatedTokenPda,
  getMintEncoder,
  getTokenDecoder,
  getTokenEncoder,
  TOKEN_PROGRAM_ADDRESS,
} from '@solana-program/token'
import { type FacilitatorSvmSigner, toFacilitatorSvmSigner } from '@x402/svm'
import { FailedTransactionMetadata, LiteSVM } from 'litesvm'
import { listen } from '../listen.ts'

export const SOLANA = 'solana:5eykt4UsFv8P8NJdTREpY1vzqKqZKvdp'

const mint = address('EPjFWdd5AufqSSqeM2qN1xzybapC8G4wEGGkZwyTDt1v')

export interface SolanaChain {
  url: string
  signer: FacilitatorSvmSigner
  feePayer: Address
  payee: Address
  /** Amounts are in millionths of the token. */
  createPayer(amount: number): Promise<KeyPairSigner>
  getBalance(owner: string): Promise<number>
  expireBlockhash(): void
  stop(): void
}

/** What is used of litesvm. It is typed against a later @solana/kit than x402's, though the values are the same. */
interface Machine {
  airdrop(to: Address, amount: Lamports): unknown
  getAccount(at: Address): MaybeEncodedAccount
  setAccount(account: Omit<EncodedAccount, 'space'>): void
  latestBlockhash(): string
  expireBlockhash(): void
  withSigverify(verify: boolean): Machine
  simulateTransaction(transaction: Transaction): unknown
  sendTransaction(transaction: Transaction): unknown
}

type Method = (...params: never[]) => unknown

/** litesvm with the real token program and a mint at USDC's address, behind a JSON-RPC node on loopback. */
export async function startSolanaChain(): Promise<SolanaChain> {
  const svm = new LiteSVM() as unknown as Machine
  const feePayer = await generateKeyPairSigner()
  svm.airdrop(feePayer.address, lamports(10n ** 10n))

  const write = (at: Address, data: ReadonlyUint8Array) =>
    svm.setAccount({
      address: at,
      data,
      executable: false,
      lamports: lamports(10n ** 8n),
      programAddress: TOKEN_PROGRAM_ADDRESS,
    })
  const findTokenAccount = async (owner: string) =>
    (await findAssociatedTokenPda({ mint, owner: address(owner), tokenProgram: TOKEN_PROGRAM_ADDRESS }))[0]
  const noAuthority = { mintAuthority: null, freezeAuthority: null }
  write(mint, getMintEncoder().encode({ ...noAuthority, supply: 10n ** 15n, decimals: 6, isInitialized: true }))

  async function createPayer(amount: number) {
    const payer = await generateKeyPairSigner()
    const plain = { delegate: null, delegatedAmount: 0, isNative: null, closeAuthority: null }
    const token = { ...plain, mint, owner: payer.address, amount, state: AccountState.Initialized }
    write(await findTokenAccount(payer.address), getTokenEncoder().encode(token))
    return payer
  }

  const methods = createMethods(svm)
  const server = createServer(async (request, response) => {
    const { id, method, params } = (await json(request)) as { id: unknown; method: string; params?: never[] }
    const reply = methods[method]
      ? { result: methods[method](...(params ?? [])) }
      : { error: { code: -32601, message: 'Method not found' } }
    response.setHeader('content-type', 'application/json').end(JSON.stringify({ jsonrpc: '2.0', id, ...reply }))
  })
  const url = `http://${await listen(server)}`

  return {
    url,
    createPayer,
    signer: toFacilitatorSvmSigner(feePayer, { defaultRpcUrl: url }),
    feePayer: feePayer.address,
    payee: (await createPayer(0)).address,
    async getBalance(owner) {
      const account = svm.getAccount(await findTokenAccount(owner))
      assertAccountExists(account)
      return Number(getTokenDecoder().decode(account.data).amount)
    },
    expireBlockhash: () => svm.expireBlockhash(),
    stop() {
      server.close()
      server.closeAllConnections()
    },
  }
}

/** The calls that the official client and facilitator make, and those that reconciling does. */
function createMethods(svm: Machine): Record<string, Method> {
  const landed = new Map<string, { wire: string; signers: string[]; blockTime: number; err: string | null }>()
  const inContext = (value: unknown) => ({ context: { slot: 1 }, value })
  const decode = (wire: string) => getTransactionDecoder().decode(Buffer.from(wire, 'base64'))
  const getError = (result: unknown) => (result instanceof FailedTransactionMetadata ? String(result.err()) : null)

  return {
    getGenesisHash: () => `${SOLANA.split(':')[1]}Kuc147dw2N9d`,
    getLatestBlockhash: () => inContext({ blockhash: svm.latestBlockhash(), lastValidBlockHeight: 150 }),
    isBlockhashValid: (blockhash: string) => inContext(blockhash === svm.latestBlockhash()),
    getAccountInfo(at: Address) {
      const account = svm.getAccount(at)
      if (!account.exists) return inContext(null)
      const { data, programAddress: owner, executable, lamports } = account
      const encoded = [Buffer.from(data).toString('base64'), 'base64']
      return inContext({ data: encoded, owner, executable, lamports: Number(lamports), space: data.length })
    },
    simulateTransaction(wire: string, { sigVerify }: { sigVerify: boolean }) {
      const err = getError(svm.withSigverify(sigVerify).simulateTransaction(decode(wire)))
      return inContext({ err, logs: [] })
    },
    sendTransaction(wire: string) {
      const transaction = decode(wire)
      const signature = getSignatureFromTransaction(transaction)
      if (landed.has(signature)) return signature
      const err = getError(svm.withSigverify(true).sendTransaction(transaction))
      const blockTime = Math.floor(Date.now() / 1000)
      landed.set(signature, { wire, signers: Object.keys(transaction.signatures), blockTime, err })
      return signature
    },
    getSignatureStatuses: (signatures: string[]) =>
      inContext(
        signatures.map((one) => landed.get(one)).map((one) => one && { err: one.err, confirmationStatus: 'confirmed' }),
      ),
    getSignaturesForAddress: (signer: string) =>
      [...landed]
        .filter(([, { signers }]) => signers.includes(signer))
        .map(([signature, { blockTime, err }]) => ({ signature, blockTime, err }))
        .reverse(),
    getTransaction: (signature: string) =>
      landed.has(signature) ? { transaction: [landed.get(signature)?.wire, 'base64'] } : null,
  }
}
