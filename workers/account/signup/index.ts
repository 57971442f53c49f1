import type { Route } from '../../../shared/http/route.ts'
import type { Bound } from '../bindings.ts'
import { confirmRoutes } from './confirm.ts'
import { requestRoute } from './request.ts'

export const signupRoutes: Route<Bound>[] = [requestRoute, ...confirmRoutes]
