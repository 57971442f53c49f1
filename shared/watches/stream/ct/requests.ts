import { type Egress, USER_AGENT } from '../../../egress/egress.ts'
import type { Settings } from '../../../platform/settings.ts'
import { unexpectedStatus } from '../../../providers/provider.ts'

/** Why a file could not be had. */
export interface Lack {
  bytes?: undefined
  /** Completes "The log …". */
  reason: string
  /** The host says that there is no such file. */
  isMissing?: boolean
}

/** A data tile is about 400 KB, but a certificate may hold hundreds of names. */
const MOST_BYTES = 8 * 1024 * 1024

export async function requestFile(
  { env, egress }: { env: Settings; egress: Egress },
  url: string,
): Promise<{ bytes: Uint8Array } | Lack> {
  // Logs give anonymous clients one small allowance to share. A header holds only ASCII.
  const contact = env.OPERATOR_CONTACT?.replace(/[^!-~]+|[()]/g, ' ').trim()
  const headers = { 'user-agent': contact ? `${USER_AGENT} (${contact})` : USER_AGENT }
  const reading = await egress.request({ source: 'feed', url, headers, maxBytes: MOST_BYTES })
  if (!reading.ok) return { reason: reading.reason }
  const { status, body } = reading.value
  if (status === 200) return { bytes: body }
  // A log that is served from a bucket answers 403 for what it does not have.
  return { reason: unexpectedStatus('feed', status).reason, isMissing: status === 404 || status === 403 }
}
