export interface ErrorDetails {
  status?: number
  code?: string
  retryable?: boolean
  requestId?: string
  retryAfter?: number
  topupUrl?: string
  cause?: unknown
}

/** A call that gave no answer. It is never a clean verdict. */
export class RedshankError extends Error {
  override readonly name = 'RedshankError'
  /** The HTTP status, or null when no reply of the service's arrived. */
  readonly status: number | null
  /** The service's stable name for the failure, such as `rate_limited`. Null when the reply was not the service's. */
  readonly code: string | null
  /** Whether the same call can succeed later. */
  readonly retryable: boolean
  readonly requestId: string | null
  /** The seconds that the service asked to wait. */
  readonly retryAfter: number | null
  /** Where to add credit, on a 402. */
  readonly topupUrl: string | null

  constructor(message: string, { status, code, retryable, requestId, retryAfter, topupUrl, cause }: ErrorDetails = {}) {
    super(message, { cause })
    this.status = status ?? null
    this.code = code ?? null
    // Where the service does not say, as when a proxy answers in its place, the status has to.
    this.retryable = retryable ?? (status === undefined || status === 429 || status >= 500)
    this.requestId = requestId ?? null
    this.retryAfter = retryAfter ?? null
    this.topupUrl = topupUrl ?? null
  }
}
