import * as z from 'zod'
import { matchEachIndicator } from '../../../corpus/indicators/match.ts'
import { isSanctioned } from '../../../corpus/ofac.ts'
import type { Reason } from '../../../engines/signatures/rejection.ts'
import { type Indicator, parseIndicator } from '../../../identifiers/indicator.ts'
import { attempt } from '../../../identifiers/invalid.ts'
import type { Env } from '../../../platform/env.ts'
import { getPresence } from '../../../verdicts/presence.ts'
import type { Reading } from '../../../verdicts/reading.ts'
import type { TapInput } from './input.ts'

const listed = z.boolean().nullable()

/** Null is not screened: the party was not named, or its source could not say. */
export const screeningSchema = z.object({
  agent_in_corpus: listed,
  merchant_in_corpus: listed,
  wallet_in_corpus: listed,
  wallet_sanctioned: listed,
})
export type Screening = z.infer<typeof screeningSchema>

const MESSAGES: Record<keyof Screening, string> = {
  agent_in_corpus: "The agent's key directory is in the indicator corpus.",
  merchant_in_corpus: 'The merchant is in the indicator corpus.',
  wallet_in_corpus: 'The wallet is in the indicator corpus.',
  wallet_sanctioned: 'The wallet is on the OFAC sanctions list.',
}

export async function screenParties(
  env: Env<'CORPUS'>,
  { authority, merchant_domain: merchant, wallet }: TapInput,
  directories: (string | undefined)[],
): Promise<{ screening: Screening; reasons: Reason[]; readings: Reading<unknown>[] }> {
  // A host without a dot, such as localhost, is nothing that the corpus could list.
  const read = (...texts: (string | null | undefined)[]) => texts.map((text) => attempt(parseIndicator, text ?? ''))
  const parties = [
    ...read(...directories).map((indicator) => ({ party: 'agent', indicator })),
    ...read(`https://${authority}/`, merchant).map((indicator) => ({ party: 'merchant', indicator })),
    { party: 'wallet', indicator: wallet ? { type: 'wallet', value: wallet.address } : null },
  ].filter((entry): entry is { party: string; indicator: Indicator } => entry.indicator !== null)

  const indicators = parties.map(({ indicator }) => indicator)
  const [corpus, sanctions] = await Promise.all([
    matchEachIndicator(env, indicators),
    wallet ? isSanctioned(env, wallet) : null,
  ])
  const isInCorpus = (party: string) => {
    const found = corpus.filter((_, index) => parties[index]?.party === party).map((one) => getPresence(one, Boolean))
    return found.includes(true) || (found.length === 0 || found.includes(null) ? null : false)
  }
  const screening = {
    agent_in_corpus: isInCorpus('agent'),
    merchant_in_corpus: isInCorpus('merchant'),
    wallet_in_corpus: isInCorpus('wallet'),
    wallet_sanctioned: sanctions && getPresence(sanctions, Boolean),
  }

  // A wallet's screening rests on the sanctions list, so a corpus that lists no wallets is no gap.
  const decisive = corpus.filter(({ status }, index) => parties[index]?.party !== 'wallet' || status !== 'not_loaded')
  const readings = sanctions ? [...decisive, sanctions] : decisive
  const reasons = screeningSchema
    .keyof()
    .options.filter((code) => screening[code])
    .map((code): Reason => ({ code, message: MESSAGES[code] }))
  if (readings.some(({ status }) => status !== 'ok')) {
    reasons.push({ code: 'not_screened', message: 'A source for the screening is missing or stale; see consulted.' })
  }
  return { screening, reasons, readings }
}
