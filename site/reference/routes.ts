import type { Route } from '../../shared/http/route.ts'
import { routes as account } from '../../workers/account/routes.ts'
import { routes as agent } from '../../workers/agent/routes.ts'
import { routes as intel } from '../../workers/intel/routes.ts'
import { routes as metered } from '../../workers/metered/routes.ts'
import { routes as open } from '../../workers/open/routes.ts'
import { routes as payg } from '../../workers/payg/routes.ts'
import { routes as site } from '../../workers/site/routes.ts'
import { routes as watches } from '../../workers/watches/routes.ts'

/** Every route that the gateway reaches. A schema that two of them share is named after the first. */
export const publicRoutes: Route[] = [metered, agent, open, intel, account, watches, payg, site]
  .flat()
  .filter((route) => route.tag)
