import type { Route } from '../../shared/http/route.ts'
import { cveRoutes } from './cve.ts'
import { mispRoutes } from './misp/routes.ts'
import { reportRoutes } from './reports/index.ts'
import { taxiiRoutes } from './taxii/routes.ts'

export const envelopedRoutes: Route[] = [...cveRoutes, ...reportRoutes]

export const routes: Route[] = [...envelopedRoutes, ...taxiiRoutes, ...mispRoutes]
