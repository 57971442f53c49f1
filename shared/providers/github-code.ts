import { Buffer } from 'node:buffer'
import * as z from 'zod'
import { SECOND } from '../platform/time.ts'
import { decodeText } from '../secrets/text-file.ts'
import { mapReading, type Reading } from '../verdicts/reading.ts'
import type { OutboundRequest, Reply } from './egress.ts'
import { type ProviderContext, parseJsonReply, unreadable } from './provider.ts'
import { readRetryAfter } from './retry-after.ts'

const API = 'https://api.github.com'
export const CODE_HITS_PER_PAGE = 100

const codeHit = z.object({
  path: z.string(),
  url: z.string(),
  html_url: z.string().catch(''),
  repository: z.object({ full_name: z.string(), private: z.boolean().catch(false) }),
})
export type CodeHit = z.infer<typeof codeHit>

const searchReply = z.object({
  total_count: z.int(),
  incomplete_results: z.boolean().catch(false),
  items: z.array(codeHit),
})
export type CodePage = z.infer<typeof searchReply>

const fileReply = z.object({ encoding: z.literal('base64'), content: z.string() })

export async function searchCode(context: ProviderContext, phrase: string, page: number): Promise<Reading<CodePage>> {
  const url = `${API}/search/code?q=${encodeURIComponent(`"${phrase}"`)}&per_page=${CODE_HITS_PER_PAGE}&page=${page}`
  return parseJsonReply(await ask(context, { url }), searchReply)
}

/** The text of a file that a search named; empty if it has been removed since. */
export async function getCodeFile(context: ProviderContext, hit: CodeHit): Promise<Reading<string>> {
  // The token goes along, so the address must be GitHub's own.
  if (!hit.url.startsWith(`${API}/`)) return unreadable('github')
  const reading = await ask(context, { url: hit.url, download: true })
  const isRaw =
    reading.ok &&
    reading.value.status === 200 &&
    /raw|text\/plain/.test(reading.value.headers.get('content-type') ?? '')
  if (isRaw) return mapReading(reading, ({ body }) => decodeText(body))
  const file = parseJsonReply(reading, fileReply, { notFound: { encoding: 'base64', content: '' } })
  return mapReading(file, ({ content }) => decodeText(Buffer.from(content, 'base64')))
}

async function ask(
  { egress, settings }: ProviderContext,
  request: Omit<OutboundRequest, 'source'>,
): Promise<Reading<Reply>> {
  const headers = { accept: 'application/vnd.github+json', authorization: `Bearer ${settings.GITHUB_SEARCH_TOKEN}` }
  const reading = await egress.request({ ...request, source: 'github', headers })
  const wait = reading.ok && reading.value.status === 403 ? getWait(reading.value.headers) : undefined
  return wait ? egress.throttled('github', wait) : reading
}

/** GitHub also reports a spent limit as 403. */
function getWait(headers: Headers): number | undefined {
  if (headers.get('x-ratelimit-remaining') !== '0') return readRetryAfter(headers)
  const untilReset = Math.ceil(Number(headers.get('x-ratelimit-reset')) - Date.now() / SECOND)
  return readRetryAfter(headers) ?? (untilReset > 0 ? untilReset : 60)
}
