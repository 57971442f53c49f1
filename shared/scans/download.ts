import { Refusal } from '../platform/errors.ts'
import { readBounded } from '../platform/streams.ts'
import { SECOND } from '../platform/time.ts'
import { type Egress, TOO_LARGE } from '../providers/egress.ts'
import { LARGEST_FILE_MB } from '../providers/virustotal-scans.ts'
import { NoVerdict } from '../verdicts/coverage.ts'
import { answered, unanswered } from '../verdicts/reading.ts'

const LARGEST_FILE = LARGEST_FILE_MB * 2 ** 20

/** Fetches a customer's `file_url`. What only the customer can mend is a 400; a passing fault of its host is a 502. */
export async function downloadFile(egress: Egress, url: string): Promise<Uint8Array> {
  const source = 'customer-url'
  const reading = await egress.stream<Uint8Array>(
    { source, url, maxBytes: LARGEST_FILE, timeoutMs: 25 * SECOND },
    async ({ status, headers, body }) => {
      const refuse = (reason: string) => unanswered(source, 'failed', reason, { permanent: true })
      if (status >= 500 || status === 429) return unanswered(source, 'failed', `answered with status ${status}`)
      if (status !== 200) return refuse(`answered with status ${status} instead of a file`)
      if (Number(headers.get('content-length')) > LARGEST_FILE) return refuse(TOO_LARGE)
      const bytes = await readBounded(body, LARGEST_FILE)
      return bytes.length > 0 ? answered(source, bytes) : refuse('leads to an empty file')
    },
  )
  if (reading.ok) return reading.value
  if (!reading.permanent) throw new NoVerdict([reading])
  const cause =
    reading.reason === TOO_LARGE ? `leads to a file larger than the limit of ${LARGEST_FILE_MB} MB` : reading.reason
  throw new Refusal(400, `file_url ${cause}.`)
}
