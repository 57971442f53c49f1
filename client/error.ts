export interface ErrorDetails {
  status?: number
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
  readonly requestId: string | null
  /** The seconds that the service asked to wait. */
  readonly retryAfter: number | null
  /** Where to add credit, on a 402. */
  readonly topupUrl: string | null

  constructor(message: string, { status, requestId, retryAfter, topupUrl, cause }: ErrorDetails = {}) {
    super(message, { cause })
    this.status = status ?? null
    this.requestId = requestId ?? null
    this.retryAfter = retryAfter ?? null
    this.topupUrl = topupUrl ?? null
  }
}
