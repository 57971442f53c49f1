import * as z from 'zod'
import type { Wallet } from '../identifiers/wallet.ts'
import { mapReading, type Reading } from '../verdicts/reading.ts'
import { requestGoPlus } from './goplus.ts'
import type { ProviderContext } from './provider.ts'

/** A report as GoPlus sends it. Members come and go with what it could analyse, so each is read by itself. */
export type Report = Record<string, unknown>

const report = z.record(z.string(), z.unknown())
const reportsByAddress = z.record(z.string(), report).nullable()

export function getAddressReport(context: ProviderContext, address: string, chainId: string): Promise<Reading<Report>> {
  return requestGoPlus(context, `/address_security/${address}?chain_id=${chainId}`, report)
}

/** Empty for a token that GoPlus does not know. */
export async function getTokenReport(
  context: ProviderContext,
  { chain, address }: Wallet,
  chainId: string,
): Promise<Reading<Report>> {
  const route = chain === 'solana' ? '/solana/token_security' : `/token_security/${chainId}`
  const reading = await requestGoPlus(context, `${route}?contract_addresses=${address}`, reportsByAddress, null)
  return mapReading(reading, (reports) => reports?.[address] ?? {})
}

/** Empty for a collection that GoPlus does not know. */
export async function getNftReport(
  context: ProviderContext,
  address: string,
  chainId: string,
): Promise<Reading<Report>> {
  const path = `/nft_security/${chainId}?contract_addresses=${address}`
  return mapReading(await requestGoPlus(context, path, report.nullable(), null), (found) => found ?? {})
}

/** Numbers arrive bare, in strings, or as the `value` or `status` of an object. Absent or empty means unknown. */
export function readNumber(member: unknown): number | null {
  if (typeof member === 'object' && member !== null) {
    const { value, status } = member as Report
    return readNumber(value ?? status)
  }
  if (typeof member === 'string') return /^-?\d+(\.\d+)?$/.test(member) ? Number(member) : null
  return typeof member === 'number' ? member : null
}

export function readText(member: unknown): string | null {
  return typeof member === 'string' && member !== '' ? member : null
}
