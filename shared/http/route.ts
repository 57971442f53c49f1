import type { Context } from 'hono'
import type * as z from 'zod'
import type { Binding, Env } from '../platform/env.ts'

export interface AppEnv {
  Bindings: Env
  Variables: {
    requestId: string
    /** Epoch ms. */
    startedAt: number
    /** Added to whatever reply the request ends in, errors too. */
    replyHeaders: Record<string, string> | undefined
  }
}

export type RequestContext<Needed extends Binding = never> = Context<AppEnv> & { env: Env<Needed> }

export type Method = 'GET' | 'POST' | 'PUT' | 'DELETE' | 'OPTIONS'
export type Access = 'public' | 'optional-key' | 'key' | 'agent-key' | 'subscription' | 'admin' | 'x402'

export interface ReplyDescription {
  /** `application/json` by default. */
  mediaType?: string
  schema?: z.ZodType
  /** Other forms that the same reply may take. */
  otherMediaTypes?: string[]
}

/** A route with its own description, from which the OpenAPI document is made. */
export interface Route<Needed extends Binding = Binding> {
  methods: Method[]
  /** In Hono's syntax: `/v1/result/:id`. */
  path: string
  access: Access
  /** Its section of the reference. A route without one is not reachable through the gateway. */
  tag?: string
  summary: string
  description?: string
  priceUsd?: number
  body?: { schema: z.ZodType; example: unknown }
  query?: z.ZodObject
  headers?: z.ZodObject
  replies: Record<number, ReplyDescription>
  handle: (c: RequestContext<Needed>) => Response | Promise<Response>
}

/** The service's own address, without a trailing slash. */
export function getOrigin(c: RequestContext): string {
  return c.env.PUBLIC_URL?.replace(/\/+$/, '') || c.req.url.slice(0, c.req.url.indexOf('/', 'https://'.length))
}
