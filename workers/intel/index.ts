import { createApp } from '../../shared/http/app.ts'
import type { Env } from '../../shared/platform/env.ts'
import type { Bound } from './bindings.ts'
import { failAsMisp } from './misp/replies.ts'
import { mispRoutes } from './misp/routes.ts'
import { envelopedRoutes } from './routes.ts'
import { failAsTaxii } from './taxii/replies.ts'
import { taxiiRoutes } from './taxii/routes.ts'

const enveloped = createApp(envelopedRoutes)
const taxii = createApp(taxiiRoutes, { fail: failAsTaxii })
const misp = createApp(mispRoutes, { fail: failAsMisp })

export default {
  fetch(request, env, context): Response | Promise<Response> {
    const url = new URL(request.url)
    const path = url.pathname.replace(/\/$/, '')
    const at = (pathname: string) => new Request(Object.assign(url, { pathname }), request)
    // People leave out TAXII's closing slash, and MISP takes any path with or without `.json`.
    if (/^\/(taxii2|v1\/intel\/taxii)(\/|$)/.test(path)) return taxii.fetch(at(`${path}/`), env, context)
    if (/^\/v1\/intel\/misp(\/|$)/.test(path)) return misp.fetch(at(path.replace(/\.json$/, '')), env, context)
    return enveloped.fetch(request, env, context)
  },
} satisfies ExportedHandler<Env<Bound>>
