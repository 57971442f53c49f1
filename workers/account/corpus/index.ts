import type { Route } from '../../../shared/http/route.ts'
import type { Bound } from '../bindings.ts'
import { eraseRoute } from './erase.ts'
import { importRoute } from './import.ts'

export const corpusRoutes: Route<Bound>[] = [importRoute, eraseRoute]
