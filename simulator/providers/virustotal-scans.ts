import { createHash, randomUUID } from 'node:crypto'
import { cast } from '../cast.ts'
import { defineProvider, type SimulatedProvider } from '../provider.ts'
import { refuseVirusTotalKey, virusTotalError } from './virustotal.ts'

export interface ScannerState {
  /** How many engines object, by analysis id. */
  analyses: Map<string, number>
  /** The same for the files that it has seen, by SHA-256. */
  files: Map<string, number>
  /** While true, every analysis stays queued. */
  isBusy: boolean
}

/** The simulated engines object to a file that holds this text. */
export const MALWARE_MARK = `A harmless stand-in for ${cast.malware}.`

const API = 'www.virustotal.com/api/v3'

const toStats = (malicious: number) => ({
  malicious,
  suspicious: 0,
  harmless: 0,
  undetected: 70 - malicious,
  timeout: 2,
})

export const scanner: SimulatedProvider<ScannerState> = defineProvider<ScannerState>({
  source: 'virustotal',
  prefixes: [`${API}/urls`, `${API}/files`, `${API}/analyses/`],
  createState: () => ({ analyses: new Map(), files: new Map(), isBusy: false }),
  handle(request, state) {
    const [collection, id = ''] = new URL(request.url).pathname.split('/').slice(3)
    const refusal = refuseVirusTotalKey(request)
    if (refusal) return refusal
    if (request.method === 'POST' && !id) return submit(request, collection === 'urls' ? 'url' : 'file', state)

    const malicious = (collection === 'files' ? state.files : state.analyses).get(decodeURIComponent(id))
    if (malicious === undefined) return virusTotalError(404, 'NotFoundError')
    const stats = toStats(malicious)
    if (collection === 'files')
      return Response.json({ data: { type: 'file', id, attributes: { last_analysis_stats: stats } } })
    const queued = { status: 'queued', stats: { ...toStats(0), undetected: 0, timeout: 0 } }
    return Response.json({
      data: { type: 'analysis', id, attributes: state.isBusy ? queued : { status: 'completed', stats } },
    })
  },
})

async function submit(request: Request, field: 'url' | 'file', state: ScannerState): Promise<Response> {
  const value = (await request.formData()).get(field)
  if (!value) return virusTotalError(400, 'BadRequestError')
  const bytes = typeof value === 'string' ? Buffer.from(value) : Buffer.from(await value.arrayBuffer())
  const malicious = bytes.includes(field === 'url' ? cast.badDomain : MALWARE_MARK) ? 12 : 0
  if (field === 'file') state.files.set(createHash('sha256').update(bytes).digest('hex'), malicious)
  // Real ids are base64, with characters that a path must escape.
  const id = `${btoa(randomUUID())}/+==`
  state.analyses.set(id, malicious)
  return Response.json({ data: { type: 'analysis', id } })
}

/** Somewhere for a customer's `file_url` to point. */
export const fileHost: SimulatedProvider<undefined> = defineProvider({
  source: 'customer-url',
  prefixes: ['downloads.example.org/'],
  handle: ({ url }) => new Response(url.endsWith('.exe') ? MALWARE_MARK : `An ordinary file from ${url}`),
})
