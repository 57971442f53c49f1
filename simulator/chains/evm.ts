import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { createInterface } from 'node:readline'
import { authorizationTypes, eip3009ABI, type FacilitatorEvmSigner, toFacilitatorEvmSigner } from '@x402/evm'
import {
  createTestClient,
  getAddress,
  type Hex,
  http,
  parseAbi,
  parseEther,
  parseSignature,
  publicActions,
  type TestActions,
  type VerifyTypedDataActionParameters,
  walletActions,
} from 'viem'
import { generatePrivateKey, type PrivateKeyAccount, privateKeyToAccount } from 'viem/accounts'
import { base } from 'viem/chains'

export const BASE = 'eip155:8453'
const USDC = '0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913'

const require = createRequire(import.meta.url)

const TOKEN_SOURCE = `
pragma solidity ^0.8.26;
import {ERC20} from "@openzeppelin/contracts/token/ERC20/ERC20.sol";
import {ERC3009} from "@openzeppelin/contracts/token/ERC20/extensions/draft-ERC3009.sol";
import {EIP712} from "@openzeppelin/contracts/utils/cryptography/EIP712.sol";

contract Token is ERC3009 {
  constructor() ERC20("USD Coin", "USDC") EIP712("USD Coin", "2") {}
  function decimals() public pure override returns (uint8) { return 6; }
  function setBalance(address owner, uint256 amount) external { _burn(owner, balanceOf(owner)); _mint(owner, amount); }
}`

const abi = parseAbi([
  'function balanceOf(address owner) view returns (uint256)',
  'function setBalance(address owner, uint256 amount)',
])

export interface EvmChain {
  url: string
  /** Controls anvil's mining and clock. */
  client: TestActions
  signer: FacilitatorEvmSigner
  payee: Hex
  /** Amounts are in millionths of the token. */
  createPayer(amount: number): Promise<PrivateKeyAccount>
  getBalance(owner: string): Promise<number>
  setBalance(owner: Hex, amount: number): Promise<void>
  /** Uses up a nonce on a transfer from the payer to themselves. */
  spendNonce(payer: PrivateKeyAccount, nonce: Hex): Promise<void>
  stop(): Promise<void>
}

/** anvil under Base's chain id, with an EIP-3009 token at USDC's address. Its keys are made here and hold nothing else. */
export async function startEvmChain(): Promise<EvmChain> {
  const bytecode = compileToken()
  const { url, stop } = await startAnvil()
  const account = privateKeyToAccount(generatePrivateKey())
  const transport = http(url, { timeout: 60_000 })
  const client = createTestClient({ mode: 'anvil', chain: base, account, transport, pollingInterval: 20, cacheTime: 0 })
    .extend(publicActions)
    .extend(walletActions)
  try {
    await client.setBalance({ address: account.address, value: parseEther('100') })
    const deployed = await client.waitForTransactionReceipt({ hash: await client.deployContract({ abi, bytecode }) })
    const code = await client.getCode({ address: deployed.contractAddress as Hex })
    await client.setCode({ address: USDC, bytecode: code as Hex })
  } catch (error) {
    await stop()
    throw error
  }

  async function setBalance(owner: Hex, amount: number) {
    const args = [owner, BigInt(amount)] as const
    const hash = await client.writeContract({ address: USDC, abi, functionName: 'setBalance', args })
    await client.waitForTransactionReceipt({ hash })
  }

  async function spendNonce(payer: PrivateKeyAccount, nonce: Hex) {
    const message = { from: payer.address, to: payer.address, value: 1n, validAfter: 0n, validBefore: 2n ** 40n, nonce }
    const domain = { name: 'USD Coin', version: '2', chainId: base.id, verifyingContract: USDC } as const
    const typed = { domain, types: authorizationTypes, primaryType: 'TransferWithAuthorization', message } as const
    const { v, r, s } = parseSignature(await payer.signTypedData(typed))
    const { from, to, value, validAfter, validBefore } = message
    const args = [from, to, value, validAfter, validBefore, nonce, Number(v), r, s] as const
    const call = { address: USDC, abi: eip3009ABI, functionName: 'transferWithAuthorization', args } as const
    await client.waitForTransactionReceipt({ hash: await client.writeContract(call) })
  }

  return {
    url,
    client,
    spendNonce,
    stop,
    setBalance,
    signer: toFacilitatorEvmSigner({
      ...client,
      address: account.address,
      // x402 describes typed data more loosely than viem does.
      verifyTypedData: (typed) => client.verifyTypedData(typed as VerifyTypedDataActionParameters),
    }),
    payee: privateKeyToAccount(generatePrivateKey()).address,
    getBalance: async (owner: string) =>
      Number(await client.readContract({ address: USDC, abi, functionName: 'balanceOf', args: [getAddress(owner)] })),
    async createPayer(amount: number) {
      const payer = privateKeyToAccount(generatePrivateKey())
      await setBalance(payer.address, amount)
      return payer
    },
  }
}

function compileToken(): Hex {
  const input = {
    language: 'Solidity',
    sources: { 'Token.sol': { content: TOKEN_SOURCE } },
    settings: { evmVersion: 'cancun', outputSelection: { 'Token.sol': { Token: ['evm.bytecode.object'] } } },
  }
  const readImport = (path: string) => ({ contents: readFileSync(require.resolve(path), 'utf8') })
  const { contracts, errors } = JSON.parse(require('solc').compile(JSON.stringify(input), { import: readImport }))
  if (!contracts) throw new Error(`The token does not compile: ${JSON.stringify(errors)}`)
  return `0x${contracts['Token.sol'].Token.evm.bytecode.object}`
}

async function startAnvil() {
  const platform = `${process.platform}-${process.arch === 'x64' ? 'amd64' : process.arch}`
  const binary = require.resolve(`@foundry-rs/anvil-${platform}/bin/anvil${process.platform === 'win32' ? '.exe' : ''}`)
  const options = ['--host', '127.0.0.1', '--port', '0', '--chain-id', String(base.id), '--accounts', '0']
  const child = spawn(binary, options, { stdio: ['ignore', 'pipe', 'inherit'] })
  const kill = () => child.kill('SIGKILL')
  process.once('exit', kill)
  const exited = once(child, 'exit')
  const url = await new Promise<string>((resolve, reject) => {
    exited.then(() => reject(new Error('anvil stopped before it listened')), reject)
    createInterface(child.stdout).on('line', (line) => {
      const address = /Listening on (127\.0\.0\.1:\d+)/.exec(line)?.[1]
      if (address) resolve(`http://${address}`)
    })
  })
  const stop = async () => {
    process.off('exit', kill)
    kill()
    await exited
  }
  return { url, stop }
}
