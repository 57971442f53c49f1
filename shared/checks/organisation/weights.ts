// Plain data, which the console imports too.

/** The most points that each signal can add to each score. Every table adds up to 100. */
export const weights = {
  organisation: {
    ransomware_listing: 30,
    stealer_hits: 25,
    breach_history: 15,
    stolen_sessions: 10,
    exploited_products: 10,
    corpus_mention: 5,
    corpus_lookalikes: 5,
  },
  target: {
    ransomware_listing: 35,
    stealer_hits: 25,
    breach_history: 10,
    corpus_mention: 10,
    exploited_products: 10,
    corpus_lookalikes: 10,
  },
  vendor: { stealer_hits: 35, ransomware_listing: 30, breach_history: 20, stolen_sessions: 10, stolen_credentials: 5 },
  person: { infected_device: 45, live_sessions: 35, breached_address: 20 },
  cve: {
    known_exploited: 35,
    exploit_probability: 20,
    ransomware_use: 15,
    ransomware_listing: 15,
    stolen_sessions: 10,
    stolen_credentials: 5,
  },
} as const

/** The signals whose points make up each dimension of an organisation's score. */
export const dimensionSignals = {
  breach_exposure: ['breach_history'],
  infostealer_density: ['stealer_hits'],
  ransomware_victim: ['ransomware_listing'],
  session_exposure: ['stolen_sessions'],
  cve_exposure: ['exploited_products'],
  threat_actor_targeting: ['corpus_mention', 'corpus_lookalikes'],
} satisfies Record<string, (keyof typeof weights.organisation)[]>
