import { Refusal } from '../platform/errors.ts'
import { findExcess } from '../platform/json-structure.ts'
import { readBounded, TooLarge } from '../platform/streams.ts'
import { raceDeadline } from '../platform/time.ts'

export interface BodyLimit {
  bytes: number
  status?: 400 | 413
}

const DEFAULT_LIMIT: BodyLimit = { bytes: 64 * 1024 }
const DISCARD_MS = 500

/** It drops a byte-order mark. */
const decoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: false })

export async function readBytes(request: Request, limit: BodyLimit = DEFAULT_LIMIT): Promise<Uint8Array> {
  if (!request.body) return new Uint8Array()
  const declared = Number(request.headers.get('content-length') ?? Number.NaN)
  try {
    if (declared > limit.bytes) throw new TooLarge()
    return declared >= 0 ? await request.bytes() : await readBounded(request.body, limit.bytes)
  } catch (error) {
    if (!(error instanceof TooLarge)) throw new Refusal('invalid_request', 'The request body broke off before its end.')
    await discardBody(request)
    const size = limit.bytes < 2 ** 20 ? `${limit.bytes / 2 ** 10} KiB` : `${limit.bytes / 2 ** 20} MiB`
    throw new Refusal('too_large', `The request body is larger than the limit of ${size}.`, {
      status: limit.status ?? 400,
    })
  }
}

/** Reads a JSON body of any content type. No body means `{}`. */
export async function readJson(request: Request, limit?: BodyLimit): Promise<unknown> {
  const bytes = await readBytes(request, limit)
  const excess = findExcess(bytes)
  if (excess) throw new Refusal('invalid_request', `The request body ${excess}.`)
  try {
    const text = decoder.decode(bytes)
    return /\S/.test(text) ? JSON.parse(text) : {}
  } catch (error) {
    throw new Refusal(
      'invalid_request',
      `The request body is not valid ${error instanceof SyntaxError ? 'JSON' : 'UTF-8'}.`,
    )
  }
}

/** Reads on for a moment and keeps nothing. A client that is still sending would otherwise see a reset, not our reply. */
export async function discardBody(request: Request): Promise<void> {
  if (!request.body || request.body.locked) return
  const reader = request.body.getReader()
  const drain = async () => {
    while (!(await reader.read()).done);
  }
  await raceDeadline(drain(), Date.now() + DISCARD_MS, () => reader.cancel()).catch(() => {})
}
