import { matchIndicator } from '../../corpus/indicators/match.ts'
import { isSanctioned } from '../../corpus/ofac.ts'
import type { Wallet } from '../../identifiers/wallet.ts'
import type { Env } from '../../platform/env.ts'
import { getPresence } from '../../verdicts/presence.ts'
import type { Reading } from '../../verdicts/reading.ts'

export interface Listings {
  sanctions: Reading<unknown>
  corpus: Reading<unknown>
  flags: string[]
  metadata: { sanctioned: boolean | null; in_corpus: boolean | null }
}

/** Looks for an address in the lists that we hold ourselves, which cover every chain. */
export async function searchLists(env: Env<'CORPUS'>, wallet: Wallet): Promise<Listings> {
  const [sanctions, corpus] = await Promise.all([
    isSanctioned(env, wallet),
    matchIndicator(env, { type: 'wallet', value: wallet.address }),
  ])
  const sanctioned = getPresence(sanctions, Boolean)
  const inCorpus = getPresence(corpus, Boolean)
  return {
    sanctions,
    corpus,
    flags: [...(sanctioned ? ['sanctioned'] : []), ...(inCorpus ? ['ioc_corpus'] : [])],
    metadata: { sanctioned, in_corpus: inCorpus },
  }
}
