import { walletRisk } from '../../shared/checks/crypto/wallet-risk.ts'
import type { Route } from '../../shared/http/route.ts'
import type { Bound } from './bindings.ts'
import { openLinkCheck } from './link-check.ts'
import { openRoute } from './open-route.ts'

export const routes: Route<Bound>[] = [openRoute(openLinkCheck), openRoute(walletRisk)]
