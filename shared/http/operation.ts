import type * as z from 'zod'
import type { Caller } from '../accounts/keys.ts'
import { parseInput } from '../identifiers/validate.ts'
import type { Env } from '../platform/env.ts'
import { Refusal } from '../platform/errors.ts'
import { authenticate, authenticateAdmin, readKey } from './auth.ts'
import { type BodyLimit, readJson } from './body.ts'
import { describeReplies, succeed } from './envelope.ts'
import { getOrigin, type Method, type RequestContext, type Route } from './route.ts'

/** `subscription` is a key on any plan but `personal`. */
type OperationAccess = 'public' | 'key' | 'subscription' | 'admin'

export interface OperationContext<Access extends OperationAccess> {
  env: Env
  caller: Access extends 'key' | 'subscription' ? Caller : null
  origin: string
  c: RequestContext
}

/** An enveloped route that is not charged for. */
export interface Operation<Input extends z.ZodType, Output extends z.ZodType<object>, Access extends OperationAccess>
  extends Pick<Route, 'path' | 'tag' | 'summary' | 'description'> {
  /** `POST` by default. */
  methods?: Method[]
  access: Access
  input: Input
  output: Output
  example: z.input<Input>
  bodyLimit?: BodyLimit
  /** Statuses beyond those that its access and input imply. */
  failures?: number[]
  run(input: z.output<Input>, context: OperationContext<Access>): Promise<z.output<Output>>
}

const ACCESS_FAILURES = { public: [], key: [401], subscription: [401, 403], admin: [401] }

export function defineOperation<
  Input extends z.ZodType,
  Output extends z.ZodType<object>,
  Access extends OperationAccess,
>(operation: Operation<Input, Output, Access>): Route {
  const { methods = ['POST'], input, output, example, bodyLimit, failures = [], run, ...description } = operation
  return {
    ...description,
    methods,
    ...(methods.includes('POST') && { body: { schema: input, example } }),
    replies: describeReplies(output, [400, ...ACCESS_FAILURES[operation.access], ...failures]),
    async handle(c) {
      const caller = (await admit(c, operation.access)) as OperationContext<Access>['caller']
      const parsed = parseInput(input, await readJson(c.req.raw, bodyLimit)) as z.output<Input>
      return succeed(await run(parsed, { env: c.env, caller, origin: getOrigin(c), c }))
    },
  }
}

async function admit(c: RequestContext, access: OperationAccess): Promise<Caller | null> {
  if (access === 'admin') authenticateAdmin(c)
  if (access === 'admin' || access === 'public') return null
  const caller = await authenticate(c.env, readKey(c))
  if (access === 'subscription' && caller.plan === 'personal')
    throw new Refusal('forbidden', 'This route needs a subscription.')
  return caller
}
