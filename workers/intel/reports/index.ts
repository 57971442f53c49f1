import type { Route } from '../../../shared/http/route.ts'

export const reportRoutes: Route[] = []
