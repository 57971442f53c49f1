import { randomHex } from '../../platform/vault.ts'
import { type Reading, type Unanswered, unanswered } from '../../verdicts/reading.ts'
import type { DnsAnswer, Resolver } from './resolver.ts'

/** The addresses of each name that got a final answer: none when it does not resolve, null after two SERVFAILs. */
export type Resolutions = Map<string, string[] | null>

export interface Sweep {
  /** A name that is missing here is unchecked. */
  resolutions: Resolutions
  /** Why some are missing. */
  fault: Unanswered | null
}

export interface SweepOptions {
  deadline: number
  /** Names that are no guesses, and so count even under a wildcard. */
  known: string[]
}

/** Failures in a row, per lane, after which a resolver counts as down: sooner if it never answered at all. */
const PATIENCE = { unproven: 2, proven: 8 }

/** Resolves names in the order given, until the deadline or until the resolver is plainly down. */
export async function sweepNames(
  resolver: Resolver,
  names: string[],
  { deadline, known }: SweepOptions,
): Promise<Sweep> {
  const resolutions: Resolutions = new Map()
  const isWildcard = createWildcardTest(resolver, known)
  let fault = unanswered('dns', 'timeout', 'did not answer in time')
  let failuresInRow = 0
  const isDown = () => failuresInRow >= resolver.lanes * (resolutions.size > 0 ? PATIENCE.proven : PATIENCE.unproven)

  const runLane = async (queue: ArrayIterator<string>) => {
    for (const name of queue) {
      if (isDown() || Date.now() >= deadline) return
      const reading = await lookUp(resolver, name)
      failuresInRow = reading.ok ? 0 : failuresInRow + 1
      if (!reading.ok) fault = reading
      else if (reading.value.outcome === 'servfail') resolutions.set(name, null)
      else resolutions.set(name, (await isWildcard(name, reading.value.addresses)) ? [] : reading.value.addresses)
    }
  }
  const runPass = () => {
    const queue = names.filter((name) => !resolutions.has(name)).values()
    return Promise.all(Array.from({ length: resolver.lanes }, () => runLane(queue)))
  }

  await runPass()
  // One lost reply among thousands should not spoil the sweep.
  await runPass()
  return { resolutions, fault: names.every((name) => resolutions.has(name)) ? null : fault }
}

async function lookUp(resolver: Resolver, name: string): Promise<Reading<DnsAnswer>> {
  let reading = await resolver.resolve(name, 'A')
  if (reading.ok && reading.value.outcome === 'servfail') reading = await resolver.resolve(name, 'A')
  const lacksIpv4 = reading.ok && reading.value.outcome === 'exists' && reading.value.addresses.length === 0
  return lacksIpv4 ? resolver.resolve(name, 'AAAA') : reading
}

/**
 * Some zones answer for every name, registered or not. Where two made-up names get the same addresses, a name with
 * other addresses is a real registration; where they differ, nothing in the zone can be told from the wildcard.
 */
function createWildcardTest(
  resolver: Resolver,
  known: string[],
): (name: string, addresses: string[]) => Promise<boolean> {
  const zones = new Map<string, Promise<(string[] | null)[]>>()
  const probe = async (zone: string) => {
    const reading = await lookUp(resolver, `${randomHex(12)}.${zone}`)
    // The next name found in this zone probes again.
    if (!reading.ok) zones.delete(zone)
    return reading.ok ? reading.value.addresses : null
  }
  return async (name, addresses) => {
    if (addresses.length === 0 || known.includes(name)) return false
    const zone = name.slice(name.indexOf('.') + 1)
    const probes = zones.get(zone) ?? Promise.all([probe(zone), probe(zone)])
    zones.set(zone, probes)
    const [first = [], second = first] = (await probes).filter((answer) => answer !== null)
    if (first.length + second.length === 0) return false
    return first.toSorted().join() !== second.toSorted().join() || addresses.some((one) => first.includes(one))
  }
}
