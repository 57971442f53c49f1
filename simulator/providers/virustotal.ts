import { randomUUID } from 'node:crypto'
import { cast } from '../cast.ts'
import { defineProvider, type SimulatedProvider } from '../provider.ts'

export interface VirusTotalState {
  /** The domains and addresses that it has seen. `peers` are what they resolved to or from, newest first. */
  hosts: Map<string, { malicious: number; peers: string[] }>
}

const KEY = randomUUID()

export function virusTotalError(status: number, code: string): Response {
  return Response.json({ error: { code, message: 'Simulated error.' } }, { status })
}

/** The 401 for a request without the right key, or null. */
export function refuseVirusTotalKey(request: Request): Response | null {
  const key = request.headers.get('x-apikey')
  return key === KEY ? null : virusTotalError(401, key ? 'WrongCredentialsError' : 'AuthenticationRequiredError')
}

export const virusTotal: SimulatedProvider<VirusTotalState> = defineProvider<VirusTotalState>({
  source: 'virustotal',
  prefixes: ['www.virustotal.com/'],
  settings: { VIRUSTOTAL_API_KEY: KEY },
  createState: () => ({
    hosts: new Map([
      [cast.scannedIp, { malicious: 4, peers: ['files.scanned.example', 'scanned.example'] }],
      [cast.exposedDomain, { malicious: 0, peers: ['192.0.2.10', '192.0.2.11'] }],
      [cast.cleanDomain, { malicious: 0, peers: ['192.0.2.20'] }],
    ]),
  }),
  handle(request, { hosts }) {
    const path = /^\/api\/v3\/(domains|ip_addresses)\/([^/]+)(\/resolutions)?$/.exec(new URL(request.url).pathname)
    const [, collection, id = '', wantsResolutions] = path ?? []
    const host = hosts.get(id)
    const refusal = refuseVirusTotalKey(request)
    if (refusal || !host) return refusal ?? virusTotalError(404, 'NotFoundError')

    const isIp = collection === 'ip_addresses'
    if (wantsResolutions) {
      const data = host.peers.map((peer, index) => ({
        type: 'resolution',
        attributes: {
          date: Math.floor(Date.now() / 1000) - (index + 1) * 86_400,
          host_name: isIp ? peer : id,
          ip_address: isIp ? id : peer,
          resolver: 'VirusTotal',
        },
      }))
      return Response.json({ data })
    }
    const attributes = {
      reputation: -5 * host.malicious,
      last_analysis_stats: { malicious: host.malicious, suspicious: Math.min(1, host.malicious), harmless: 70 },
      total_votes: { harmless: 1, malicious: 0 },
      ...(isIp && { as_owner: 'Example Hosting', asn: 64_500, country: 'NL' }),
    }
    return Response.json({ data: { type: isIp ? 'ip_address' : 'domain', id, attributes } })
  },
})
