import { once } from 'node:events'
import { readdir } from 'node:fs/promises'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { pipeline } from 'node:stream/promises'
import { pathToFileURL } from 'node:url'
import type { Settings } from '../shared/platform/settings.ts'
import { type Fault, playFault } from './faults.ts'
import { listen } from './listen.ts'
import type { SimulatedProvider } from './provider.ts'

export interface SeenRequest {
  /** Null where nothing serves the address. */
  source: string | null
  method: string
  url: URL
  headers: Headers
  body: string
  at: number
}

export interface FaultRule {
  /** Only this many requests fail. */
  times?: number
  when?(request: SeenRequest): boolean
}

export type Handler = (request: Request) => Response | Promise<Response>

/** The far side of the network, on loopback. */
export interface Simulator {
  /** `EGRESS_URL`, and the credentials that the providers accept. */
  settings: Settings
  /** The latest requests, oldest first; of one source if it is named. */
  seen(source?: string): SeenRequest[]
  state<State>(provider: SimulatedProvider<State>): State
  fail(source: string, fault: Fault, rule?: FaultRule): void
  /** Serves a `host/path` prefix ahead of the providers. Its source is the prefix. */
  serve(prefix: string, handle: Handler): void
  /** Forgets faults, served prefixes and seen requests. The providers' state stays. */
  reset(): void
  stop(): Promise<void>
}

const REQUESTS_KEPT = 50_000

/** Imports what every module in a folder beside this one exports. */
export async function importAll(folder: string): Promise<unknown[]> {
  const base = join(import.meta.dirname, folder)
  const names = (await readdir(base)).filter((name) => /(?<!\.test)\.ts$/.test(name)).sort()
  const modules = await Promise.all(names.map((name) => import(pathToFileURL(join(base, name)).href)))
  return modules.flatMap((module) => Object.values(module))
}

export async function startSimulator(): Promise<Simulator> {
  const providers = (await importAll('providers'))
    .flat()
    .filter((value): value is SimulatedProvider => 'prefixes' in Object(value))
  const states = new Map(providers.map((provider) => [provider, provider.createState?.()]))
  let served: SimulatedProvider[] = []
  let faults: (FaultRule & { source: string; fault: Fault })[] = []
  let seen: SeenRequest[] = []

  const answer = async (incoming: IncomingMessage, outgoing: ServerResponse) => {
    const address = incoming.url?.slice(1) ?? ''
    const provider = findProvider(served, address) ?? findProvider(providers, address)
    const { method = 'GET' } = incoming
    const headers = new Headers(incoming.headers as Record<string, string>)
    const body = await buffer(incoming)
    const url = new URL(`https://${address}`)
    const entry = { source: provider?.source ?? null, method, url, headers, body: body.toString(), at: Date.now() }
    if (seen.push(entry) > 2 * REQUESTS_KEPT) seen = seen.slice(-REQUESTS_KEPT)

    const rule = faults.find((one) => one.source === entry.source && one.times !== 0 && (one.when?.(entry) ?? true))
    if (rule?.times) rule.times--
    if (rule) return playFault(rule.fault, outgoing)

    const request = new Request(url, { method, headers, body: body.length > 0 ? body : null })
    const response = provider
      ? await provider.handle(request, states.get(provider))
      : new Response('The simulator serves nothing at this address.', { status: 502 })
    outgoing.writeHead(response.status, Object.fromEntries(response.headers))
    // The service hanging up on a body is no fault of ours.
    await pipeline(response.body ?? [], outgoing).catch(() => {})
  }

  const server = createServer({ keepAliveTimeout: 120_000 }, (incoming, outgoing) =>
    answer(incoming, outgoing).catch((error) => outgoing.writeHead(500).end(`The simulator failed: ${error}`)),
  )
  const EGRESS_URL = `http://${await listen(server)}`

  return {
    settings: Object.assign({ EGRESS_URL }, ...providers.map((provider) => provider.settings)),
    seen: (source) => seen.filter((request) => source === undefined || request.source === source),
    state: <State>(provider: SimulatedProvider<State>) => states.get(provider) as State,
    fail: (source, fault, rule) => faults.push({ ...rule, source, fault }),
    serve: (prefix, handle) => served.unshift({ source: prefix, prefixes: [prefix], handle }),
    reset() {
      served = []
      faults = []
      seen = []
    },
    async stop() {
      server.close()
      server.closeAllConnections()
      await once(server, 'close')
    },
  }
}

function findProvider(providers: SimulatedProvider[], address: string): SimulatedProvider | undefined {
  const matches = providers.flatMap((provider) =>
    provider.prefixes.filter((prefix) => address.startsWith(prefix)).map(({ length }) => ({ provider, length })),
  )
  return matches.sort((a, b) => b.length - a.length)[0]?.provider
}
