import { type Brand, type Candidate, generateCandidates, MOST_CANDIDATES } from '../../../lookalikes/candidates.ts'
import { SECOND } from '../../../platform/time.ts'
import { getResolverAddress } from '../../../providers/dns/connection.ts'
import { createHttpsResolver } from '../../../providers/dns/https.ts'
import { PipelinedResolver } from '../../../providers/dns/pipeline.ts'
import { type Sweep, sweepNames } from '../../../providers/dns/sweep.ts'
import type { CheckContext } from '../../check.ts'

export interface Scan extends Sweep {
  /** Best first. */
  candidates: Candidate[]
  /** A sentence on how they were resolved. */
  method: string
}

/** Six connections at 50 ms a query finish this many in 12.5 s. */
const HTTPS_CANDIDATES = 1500
/** The part of the check's time that resolving leaves for enrichment, at the least. */
const RESERVE = 8 * SECOND

/** Generates and resolves a brand's candidates, after `others`: over TCP where that works, and otherwise over HTTPS. */
export async function scanBrand(context: CheckContext, brand: Brand, others: string[]): Promise<Scan> {
  const deadline = context.deadline - RESERVE
  const listNames = (candidates: Candidate[]) => [...new Set([...others, ...candidates.map((one) => one.domain)])]
  const sweepOverHttps = (names: string[]) =>
    sweepNames(createHttpsResolver(context.egress.until(deadline)), names, deadline)
  const scanOverHttps = async (why: string): Promise<Scan> => {
    const candidates = generateCandidates(brand, HTTPS_CANDIDATES)
    const method = `DNS over HTTPS, limited to the ${candidates.length} best candidates, because ${why}.`
    return { ...(await sweepOverHttps(listNames(candidates))), candidates, method }
  }

  const address = getResolverAddress(context.settings)
  if (!address) return scanOverHttps('no TCP resolver is set (DNS_TCP)')

  const candidates = generateCandidates(brand, MOST_CANDIDATES)
  const names = listNames(candidates)
  const resolver = new PipelinedResolver(address, deadline)
  const sweep = await sweepNames(resolver, names, deadline).finally(() => resolver.close())
  if (!sweep.fault) return { ...sweep, candidates, method: 'Pipelined over one TCP connection.' }
  if (sweep.resolutions.size === 0) return scanOverHttps('the TCP resolver did not answer')

  const rest = await sweepOverHttps(names.filter((name) => !sweep.resolutions.has(name)).slice(0, HTTPS_CANDIDATES))
  const resolutions = new Map([...sweep.resolutions, ...rest.resolutions])
  const method = 'Pipelined over TCP, then DNS over HTTPS for the best of what that left unanswered.'
  return { resolutions, fault: resolutions.size < names.length ? sweep.fault : null, candidates, method }
}
