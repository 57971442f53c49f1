export type RefusalStatus = 400 | 401 | 402 | 403 | 404 | 405 | 409 | 413 | 429 | 500 | 502 | 503

export interface RefusalExtras {
  /** Seconds until a retry can help. */
  retryAfter?: number
  headers?: Record<string, string>
  /** Further members of the failure envelope. */
  body?: Record<string, unknown>
}

/** An error whose message is written for the caller. Any other exception becomes a bare 500. */
export class Refusal extends Error {
  readonly status: RefusalStatus
  readonly extras: RefusalExtras

  constructor(status: RefusalStatus, message: string, extras: RefusalExtras = {}) {
    super(message)
    this.status = status
    this.extras = extras
  }
}
