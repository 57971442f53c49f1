import type { CheckBinding } from '../../checks/check.ts'
import { enrichDomains } from '../../checks/infrastructure/domain/enrich.ts'
import type { KnownLookalike } from '../../checks/infrastructure/domain/finding.ts'
import { findInCorpus, MOST_MATCHED } from '../../checks/infrastructure/domain/report.ts'
import { createCheckContext } from '../../checks/run-check.ts'
import { chunk } from '../../platform/chunk.ts'
import type { Env, WaitUntil } from '../../platform/env.ts'
import { SECOND } from '../../platform/time.ts'
import { createHttpsResolver } from '../../providers/dns/https.ts'
import { sweepNames } from '../../providers/dns/sweep.ts'

/** An alert waits this long for the providers. */
const TIME_LIMIT = 8 * SECOND

/** Holds every host against the corpus, and asks DNS, RDAP and Web Risk about the first `enriched` of them. */
export async function lookUpHosts(
  env: Env<CheckBinding>,
  hosts: string[],
  enriched: number,
  waitUntil: WaitUntil,
): Promise<Map<string, KnownLookalike>> {
  // Nobody pays for this, so it shares the fifth of each budget that unpaid traffic has.
  const spender = { party: 'name-feeds', unpaid: true, accountId: null }
  const context = createCheckContext(env, TIME_LIMIT, { ...spender, origin: '', refresh: false, waitUntil })
  const asked = hosts.slice(0, enriched)
  const [{ resolutions }, { byDomain }] = await Promise.all([
    sweepNames(createHttpsResolver(context.egress), asked, { deadline: context.deadline, known: asked }),
    enrichDomains(context, asked, { withCertificates: false }),
  ])

  const known = new Map<string, KnownLookalike>()
  for (const some of chunk(hosts, MOST_MATCHED)) {
    const listed = await findInCorpus(env, some)
    some.forEach((domain, at) => {
      const addresses = resolutions.get(domain)
      const resolves = addresses ? addresses.length > 0 : null
      known.set(domain, { ...byDomain[domain], domain, resolves, in_corpus: listed[at] ?? null })
    })
  }
  return known
}
