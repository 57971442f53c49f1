import * as z from 'zod'
import { toRefusal } from '../../../shared/http/envelope.ts'
import type { RequestContext } from '../../../shared/http/route.ts'

export const errorSchema = z.object({ name: z.string(), message: z.string(), url: z.string() })

export const NO_STORE = { 'cache-control': 'no-store' }

/** Attributes that one query reads for a reply. */
export const PIECE = 2500
/** Rows that one query tries filters on. The database runs one query at a time, and checks wait behind it. */
export const STRETCH = 10_000

export function failAsMisp(c: RequestContext, error: unknown): Response {
  const { status, message: cause, extras } = toRefusal(c, error)
  const message = status === 404 ? 'Only attributes/restSearch and events/restSearch are served.' : cause
  return Response.json(
    { name: message, message, url: c.req.path.replace(/(?<=restSearch)\/.*/s, '') },
    { status, headers: { ...NO_STORE, ...extras.headers } },
  )
}
