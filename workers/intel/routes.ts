import type { Route } from '../../shared/http/route.ts'
import type { Bound } from './bindings.ts'
import { cveRoutes } from './cve.ts'
import { listRoutes } from './lists/routes.ts'
import { mispRoutes } from './misp/routes.ts'
import { reportRoutes } from './reports/index.ts'
import { taxiiRoutes } from './taxii/routes.ts'

export const envelopedRoutes: Route<Bound>[] = [...cveRoutes, ...reportRoutes]

export const routes: Route<Bound>[] = [...envelopedRoutes, ...taxiiRoutes, ...mispRoutes, ...listRoutes]
