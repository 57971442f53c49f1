import { expect } from 'vitest'
import { encodeHeader } from '../../shared/billing/x402/payment.ts'
import type { Route } from '../../shared/http/route.ts'
import { registerReceiver } from '../support/receiver.ts'
import type { Stack } from '../support/stack.ts'
import { payments } from './samples.ts'

/** Settings for what the simulator's own leave switched off. */
export const EVERY_FEATURE = { SIGNUP_FROM_EMAIL: 'signup@redshank.example' }

/** Headers that get a request past the route's door, with a new account where it needs one. */
export async function admit(stack: Stack, { access, path }: Pick<Route, 'access' | 'path'>) {
  const accept = path === '/mcp' ? 'application/json, text/event-stream' : '*/*'
  const headers: Record<string, string> = { accept, 'content-type': 'application/json' }
  if (access === 'admin') headers.authorization = `Bearer ${stack.getSettings().ADMIN_TOKEN}`
  else if (access === 'x402') headers['x-payment'] = encodeHeader(payments[0])
  else if (access !== 'public') {
    const customer = await stack.createCustomer({ plan: 'intel_999' })
    if (path.startsWith('/v1/webhook/')) await registerReceiver(stack, customer)
    headers['x-rs-api-key'] = customer.key
  }
  return headers
}

/** An exception that nothing expected is logged with its frames, also where a reply or a job hides it. */
export function expectNoException(stack: Stack, story?: string): void {
  expect(
    stack.logs.splice(0).filter((line) => /"frames"|surface\.unreachable|Uncaught/.test(line)),
    story,
  ).toEqual([])
}
