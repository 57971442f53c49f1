import type { OutboundRequest, Reply } from '../egress/egress.ts'
import { readRetryAfter } from '../platform/retry-after.ts'
import type { Reading } from '../verdicts/reading.ts'
import type { ProviderContext } from './provider.ts'

export const GITHUB_API = 'https://api.github.com'

/** What GitHub asks of a client that hit a limit and was given no time. */
const DEFAULT_WAIT_SECONDS = 60

/** One call to GitHub. It reports a spent limit as 403 as well as 429; any other 403 is a refusal. */
export async function requestGitHub(
  { egress, settings }: ProviderContext,
  request: Pick<OutboundRequest, 'source' | 'url' | 'download'>,
): Promise<Reading<Reply>> {
  const token = settings.GITHUB_SEARCH_TOKEN
  const headers = { accept: 'application/vnd.github+json', ...(token && { authorization: `Bearer ${token}` }) }
  const reading = await egress.request({ ...request, headers })
  const wait = reading.ok && reading.value.status === 403 ? getWait(reading.value) : undefined
  return wait ? egress.throttled(request.source, wait) : reading
}

/** A secondary limit may show in the message alone. */
function getWait({ headers, body }: Reply): number | undefined {
  const isLimited = headers.get('x-ratelimit-remaining') === '0' || /rate limit/i.test(new TextDecoder().decode(body))
  return readRetryAfter(headers) ?? (isLimited ? DEFAULT_WAIT_SECONDS : undefined)
}
