import { Webhook } from 'standardwebhooks'
import { randomHex } from '../../shared/platform/vault.ts'
import { eventually } from './helpers.ts'
import type { Customer, Stack } from './stack.ts'

/** Registers a webhook at an address of the simulator's. Every event that a test reads has passed the library's check. */
export async function registerReceiver(stack: Stack, customer: Customer, options: object = {}) {
  const source = `hooks.example/${randomHex(4)}`
  const taken: unknown[] = []
  const { data } = await customer.post('/v1/webhook/configure', { webhook_url: `https://${source}`, ...options })

  const receiver = {
    source,
    secret: data.signing_secret as string,
    /** What it answers from now on. */
    status: 204,
    /** Every request, taken or not. */
    requests: () => stack.simulator.seen(source),
    /** What it has answered with a 2xx. */
    events(): any[] {
      for (const one of taken) if (one instanceof Error) throw one
      return [...taken]
    },
    async waitFor(count: number) {
      await eventually(() => taken.length).toBeGreaterThanOrEqual(count)
      return receiver.events()
    },
  }
  stack.simulator.serve(source, async (request) => {
    const { status } = receiver
    if (status < 300) taken.push(await verify(request, receiver.secret).catch((error) => error))
    return new Response(null, { status, headers: { location: 'https://elsewhere.example/' } })
  })
  return receiver
}

/** On arrival, because the library refuses a signature that is five minutes old. */
async function verify(request: Request, secret: string): Promise<unknown> {
  return new Webhook(secret).verify(await request.text(), Object.fromEntries(request.headers))
}
