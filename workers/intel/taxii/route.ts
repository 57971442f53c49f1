import type * as z from 'zod'
import { admitToFeeds } from '../../../shared/http/auth.ts'
import type { RequestContext, Route } from '../../../shared/http/route.ts'
import type { Bound } from '../bindings.ts'
import { acceptsTaxii, errorSchema, replyWithError, TAXII_TYPE } from './replies.ts'

export const API_ROOT = '/v1/intel/taxii/'

interface TaxiiRoute extends Pick<Route, 'path' | 'summary' | 'query'> {
  methods?: Route['methods']
  /** Absent where the route only refuses. */
  output?: z.ZodType
  run: (c: RequestContext<Bound>) => Response | Promise<Response>
}

export function defineTaxiiRoute({ methods = ['GET'], output, run, ...description }: TaxiiRoute): Route<Bound> {
  const failures = [400, 401, 403, 404, 406, 500].map((status) => [
    status,
    { mediaType: TAXII_TYPE, schema: errorSchema },
  ])
  return {
    ...description,
    methods,
    access: 'subscription',
    tag: 'taxii',
    replies: { ...(output && { 200: { mediaType: TAXII_TYPE, schema: output } }), ...Object.fromEntries(failures) },
    async handle(c) {
      await admitToFeeds(c)
      return acceptsTaxii(c.req.header('accept'))
        ? run(c)
        : replyWithError(406, `This server speaks only ${TAXII_TYPE}.`)
    },
  }
}
