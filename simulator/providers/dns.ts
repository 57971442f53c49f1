import packet from 'dns-packet'
import { sleep } from '../../shared/platform/time.ts'
import { answerQuery, createZone, queryZone, type Zone } from '../dns-zone.ts'
import { defineProvider, type SimulatedProvider } from '../provider.ts'

export interface DnsState {
  zone: Zone
  latencyMs: number
}

const WIRE_TYPE = 'application/dns-message'
const TYPE_NUMBERS: Record<string, number> = { A: 1, AAAA: 28 }

export const dnsOverHttps: SimulatedProvider<DnsState> = defineProvider<DnsState>({
  source: 'dns',
  prefixes: ['cloudflare-dns.com/dns-query', 'dns.google/dns-query', 'dns.google/resolve'],
  createState: () => ({ zone: createZone(), latencyMs: 0 }),
  async handle(request, { zone, latencyMs }) {
    if (latencyMs > 0) await sleep(latencyMs)
    const { pathname, searchParams } = new URL(request.url)
    const name = searchParams.get('name')?.replace(/\.$/, '')
    const wantsJson = pathname === '/resolve' || request.headers.get('accept') === 'application/dns-json'
    if (name && wantsJson) return answerInJson(zone, name, searchParams.get('type') ?? 'A')

    const posted = request.headers.get('content-type') === WIRE_TYPE && Buffer.from(await request.arrayBuffer())
    const query = posted || Buffer.from(searchParams.get('dns') ?? '', 'base64url')
    if (query.length === 0) return Response.json({ error: 'A query is required.' }, { status: 400 })
    const reply = packet.encode(answerQuery(zone, packet.decode(query)))
    return new Response(reply, { headers: { 'content-type': WIRE_TYPE } })
  },
})

function answerInJson(zone: Zone, name: string, typeName: string): Response {
  const { code, addresses } = queryZone(zone, name, typeName)
  const question = { name: `${name}.`, type: TYPE_NUMBERS[typeName] }
  const records = addresses.length > 0 && { Answer: addresses.map((data) => ({ ...question, TTL: 300, data })) }
  const reply = { Status: code, TC: false, RD: true, RA: true, AD: false, CD: false, Question: [question], ...records }
  return Response.json(reply, { headers: { 'content-type': 'application/dns-json' } })
}
