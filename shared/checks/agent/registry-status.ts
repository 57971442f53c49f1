import { findServers, MOST_EDITS } from '../../corpus/mcp-servers.ts'
import { getEditDistance } from '../../engines/lookalikes/edit-distance.ts'
import { type RegisteredServer, searchServers } from '../../providers/mcp-registry.ts'
import { answered, type Reading, valueOrNull } from '../../verdicts/reading.ts'
import type { CheckContext } from '../check.ts'
import type { Finding } from './finding.ts'
import { listSearchTerms, measureOwnPart, type RegistrySubject } from './registry-subject.ts'

export interface RegistryStatus {
  listings: RegisteredServer[]
  findings: Finding[]
  readings: Reading<unknown>[]
  enrichedBy: Reading<unknown>[]
}

/** Two edits in a shorter name more often make another word than an imitation. */
const LONG_NAME = 12
const SHORTEST_NAME = 5

/**
 * How the registry lists a server, and which registered server it may imitate. The registry's slow search stands in
 * until its list has been synced, and while that is stale.
 */
export async function getRegistryStatus(context: CheckContext, subject: RegistrySubject): Promise<RegistryStatus> {
  const list = await findServers(context.env, subject.keys)
  const terms = list.status === 'ok' ? [] : listSearchTerms(subject)
  const searches = await Promise.all(terms.map((term) => searchServers(context, term)))
  const found = [...(valueOrNull(list) ?? []), ...searches.flatMap(({ servers }) => servers)]
  const servers = [...new Map(found.map((one) => [one.name, one])).values()]
  const listings = servers.filter(subject.isListedAs)
  // Once the server itself is found, a word too common to read to its end leaves nothing essential unknown.
  const searched = searches.map(({ reading }) =>
    reading.ok && listings.length > 0 ? answered(reading.source, null) : reading,
  )
  return {
    listings,
    findings: [...findWithdrawals(listings), ...findImitated(subject, servers, listings)],
    readings: searched.length > 0 ? searched : [list],
    enrichedBy: [list],
  }
}

function findWithdrawals(listings: RegisteredServer[]): Finding[] {
  // Anybody can list another's URL, and publishers rename: a withdrawn listing beside a live one says less.
  const hasLiveListing = listings.some(({ status }) => status === 'active')
  return listings.flatMap(({ name, status }): Finding[] => {
    if (status === 'deleted') {
      const detail = `${name} was deleted from the MCP registry, which usually means spam or malware.`
      return [{ type: 'registry_deleted', severity: hasLiveListing ? 'MEDIUM' : 'HIGH', detail }]
    }
    if (status !== 'deprecated') return []
    const detail = `${name} is marked as deprecated in the MCP registry.`
    return [{ type: 'registry_deprecated', severity: hasLiveListing ? 'LOW' : 'MEDIUM', detail }]
  })
}

function findImitated(subject: RegistrySubject, servers: RegisteredServer[], listings: RegisteredServer[]): Finding[] {
  const { identity, getIdentities } = subject
  if (!identity) return []
  const own = servers.filter((server) => getIdentities(server).includes(identity))
  const publishers = new Set(own.map(getPublisher))
  const firstPublished = Math.min(...own.map(({ publishedAt }) => publishedAt ?? Number.POSITIVE_INFINITY))
  const imitated = servers.find(
    (server) =>
      server.status !== 'deleted' &&
      !publishers.has(getPublisher(server)) &&
      (server.publishedAt ?? 0) < firstPublished &&
      getIdentities(server).some((other) => isNearMiss(identity, other)),
  )
  if (!imitated) return []
  const detail = `The name is a near miss of one that the registered server ${imitated.name} uses.`
  return [{ type: 'typosquat', severity: listings.length > 0 ? 'MEDIUM' : 'HIGH', detail }]
}

function isNearMiss(name: string, other: string): boolean {
  const length = Math.max(measureOwnPart(name), measureOwnPart(other))
  const mostEdits = length < LONG_NAME ? 1 : MOST_EDITS
  return length >= SHORTEST_NAME && getEditDistance(name, other, mostEdits) <= mostEdits
}

function getPublisher({ name }: RegisteredServer): string {
  return name.split('/', 1).join().toLowerCase()
}
