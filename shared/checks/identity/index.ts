import { breach } from './breach.ts'
import { cardExposure } from './card-exposure.ts'
import { identityGraph } from './identity-graph.ts'
import { infostealer } from './infostealer.ts'
import { oauthWatchlist } from './oauth-watchlist.ts'
import { sessionRisk } from './session-risk.ts'
import { simSwap } from './sim-swap.ts'

export const identityChecks = [
  breach,
  infostealer,
  simSwap,
  sessionRisk,
  oauthWatchlist,
  identityGraph,
  cardExposure,
] as const
