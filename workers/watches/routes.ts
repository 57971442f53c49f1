import type { Route } from '../../shared/http/route.ts'
import type { Bound } from './bindings.ts'
import { createRoute } from './create.ts'
import { findingRoutes } from './findings.ts'
import { watchRoutes } from './manage.ts'
import { updateRoute } from './update.ts'

export const routes: Route<Bound>[] = [createRoute, updateRoute, ...watchRoutes, ...findingRoutes]
