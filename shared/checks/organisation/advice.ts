import type { ListingSignal } from './domain-signals.ts'
import type { Rating } from './scoring.ts'
import type { weights } from './weights.ts'

type SignalName = { [Score in keyof typeof weights]: keyof (typeof weights)[Score] }[Exclude<
  keyof typeof weights,
  'person'
>]

const PATCH = 'Patch or isolate the affected product now, and look for signs that it was already exploited.'

const advice: Record<SignalName, string> = {
  ransomware_listing:
    'Assume that data was taken: rotate every credential shared with this organisation, and ask for its incident report.',
  stealer_hits:
    'Reset the passwords and sessions of infected users, and require phishing-resistant multi-factor authentication.',
  breach_history: 'Make sure that passwords from the breach were reset and are not reused elsewhere.',
  stolen_sessions: 'Revoke the stolen sessions; session-risk lists them by address.',
  stolen_credentials: 'Rotate the stolen keys; nhi-exposure lists them.',
  exploited_products: "Check that the vendor's exploited vulnerabilities are patched wherever its products run.",
  corpus_mention: 'Investigate the listed hosts and URLs, which may be compromised; ioc-pivot shows what is related.',
  corpus_lookalikes: 'Block the lookalike domains and warn users of phishing; the domain check finds more.',
  known_exploited: PATCH,
  exploit_probability: PATCH,
  ransomware_use: PATCH,
}

export const CHECK_NAME =
  'A leak site names a victim like this organisation, without a domain. Read possible_matches, and ask the organisation whether it was attacked.'

export function adviseOnSignal(signal: string, isListed: boolean | null): string {
  return signal === 'ransomware_listing' && !isListed ? CHECK_NAME : advice[signal as SignalName]
}

/** What to do about the heaviest factor. */
export function recommend({ factors: [heaviest] }: Rating, degraded: boolean, listing: ListingSignal): string {
  if (!heaviest) {
    return degraded
      ? 'No verdict: some sources did not answer, and the rest found nothing. Check again.'
      : 'Nothing was found in the sources consulted.'
  }
  const action = adviseOnSignal(heaviest.signal, listing.isListed)
  return `${action}${degraded ? ' Some sources did not answer, so the risk may be higher.' : ''}`
}
