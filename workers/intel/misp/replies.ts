import * as z from 'zod'
import { toRefusal } from '../../../shared/http/envelope.ts'
import type { RequestContext } from '../../../shared/http/route.ts'

export const errorSchema = z.object({ name: z.string(), message: z.string(), url: z.string() })

export const NO_STORE = { 'cache-control': 'no-store' }

export function failAsMisp(c: RequestContext, error: unknown): Response {
  const { status, message: cause, extras } = toRefusal(c, error)
  // PyMISP searches events unless told otherwise.
  const message =
    status === 404 ? 'Only attributes/restSearch is served. In PyMISP, pass controller="attributes".' : cause
  return Response.json(
    { name: message, message, url: c.req.path },
    { status, headers: { ...NO_STORE, ...extras.headers } },
  )
}
