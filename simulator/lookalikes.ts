/** The made-up lookalikes of `cast.exposedDomain`, on which DNS, RDAP, Web Risk and the certificate logs agree. */
export const lookalikes = {
  /** Three days old, with a fresh certificate, and listed by Web Risk. */
  phishing: 'examp1e.com',
  /** Five days old, with a fresh certificate, and not listed yet. */
  staged: 'example-login.com',
  /** Years old, and never given a certificate. */
  parked: 'exmaple.com',
} as const

/** One that nobody could guess, and that only its certificate gives away. Its domain is two days old. */
export const LOGGED_LOOKALIKE = { host: 'example.com.session-7f3a.top', domain: 'session-7f3a.top' } as const
