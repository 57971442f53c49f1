import type { Route } from '../../shared/http/route.ts'
import { cveRoutes } from './cve.ts'
import { reportRoutes } from './reports/index.ts'

export const routes: Route[] = [...cveRoutes, ...reportRoutes]
