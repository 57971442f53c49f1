import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js'
import { type Egress, refuseSize } from '../egress/egress.ts'
import { LARGEST_PAGE_MB } from '../engines/kits/page.ts'
import { Refusal } from '../platform/errors.ts'
import { readBounded } from '../platform/streams.ts'
import { SECOND } from '../platform/time.ts'
import { LARGEST_FILE_MB } from '../providers/virustotal-scans.ts'
import { NoVerdict } from '../verdicts/coverage.ts'
import { answered, type Reading, unanswered } from '../verdicts/reading.ts'

const SORTS = {
  file: { field: 'file_url', largestMb: LARGEST_FILE_MB, timeoutMs: 25 * SECOND },
  page: { field: 'url', largestMb: LARGEST_PAGE_MB, timeoutMs: 10 * SECOND },
}
type Sort = keyof typeof SORTS

/**
 * Fetches a customer's URL. `read` gets the body and the address that answered, and gives null for an empty body.
 * What only the customer can mend is `permanent`.
 */
export async function download<T>(
  egress: Egress,
  sort: Sort,
  url: string,
  read: (body: ReadableStream<Uint8Array>, finalUrl: string) => Promise<T | null>,
): Promise<Reading<T>> {
  const source = 'customer-url'
  const { largestMb, timeoutMs } = SORTS[sort]
  const maxBytes = largestMb * 2 ** 20
  const refuse = (reason: string) => unanswered(source, 'failed', reason, { permanent: true })
  const reading = await egress.stream<T>({ source, url, maxBytes, timeoutMs }, async (reply) => {
    const { status, headers } = reply
    if (status >= 500 || status === 429) return unanswered(source, 'failed', `answered with status ${status}`)
    if (status !== 200) return refuse(`answered with status ${status} instead of a ${sort}`)
    if (Number(headers.get('content-length')) > maxBytes) return refuseSize(source)
    const value = await read(reply.body, reply.url)
    return value === null ? refuse(`leads to an empty ${sort}`) : answered(source, value)
  })
  const isTooLarge = !reading.ok && reading.cause === 'too_large'
  return isTooLarge ? refuse(`leads to a ${sort} larger than the limit of ${largestMb} MB`) : reading
}

/** What only the customer can mend is a 400; a passing fault of its host is a 502. */
export function requireDownload<T>(sort: Sort, reading: Reading<T>): T {
  if (reading.ok) return reading.value
  throw reading.permanent
    ? new Refusal('invalid_request', `${SORTS[sort].field} ${reading.reason}.`)
    : new NoVerdict([reading])
}

/** The body is already limited by `download`. */
async function readWhole(body: ReadableStream<Uint8Array>): Promise<Uint8Array | null> {
  const bytes = await readBounded(body, Number.POSITIVE_INFINITY)
  return bytes.length > 0 ? bytes : null
}

export async function downloadFile(egress: Egress, url: string): Promise<Uint8Array> {
  return requireDownload('file', await download(egress, 'file', url, readWhole))
}

export interface WebPage {
  html: string
  /** After redirects. */
  url?: string
}

export function downloadPage(egress: Egress, url: string): Promise<Reading<WebPage>> {
  return download(egress, 'page', url, async (body, finalUrl) => {
    const bytes = await readWhole(body)
    return bytes && { html: legacyHookDecode(bytes), url: finalUrl }
  })
}
