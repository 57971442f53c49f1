import * as z from 'zod'
import { getDailyCap, getSecondsToReset, getSourceNetwork } from '../../../shared/calls/daily-cap.ts'
import { defineOperation } from '../../../shared/http/operation.ts'
import type { Route } from '../../../shared/http/route.ts'
import { emailField } from '../../../shared/identifiers/fields.ts'
import type { Env } from '../../../shared/platform/env.ts'
import { Refusal } from '../../../shared/platform/errors.ts'
import { logError } from '../../../shared/platform/log.ts'
import { MINUTE, SECOND } from '../../../shared/platform/time.ts'
import type { Bound } from '../bindings.ts'
import { getMailbox } from './mailbox.ts'
import { LINK_LIFETIME, saveSignup } from './store.ts'

declare module '../../../shared/platform/env.ts' {
  interface Bindings {
    EMAIL: SendEmail
  }
}

const DAILY_CAPS = { 'source address': 10, mailbox: 3 }
const LOOPBACK_ORIGIN = /^http:\/\/(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/

const operation: Route<Bound> = defineOperation({
  path: '/v1/account/signup',
  access: 'public',
  tag: 'account',
  summary: 'Emails a link that opens an account and shows its key.',
  description:
    `Each UTC day allows ${DAILY_CAPS['source address']} requests from a source address and ${DAILY_CAPS.mailbox} for a ` +
    'mailbox. The answer is the same whether or not the mailbox has an account. Where sign-up is off, it is 404.',
  input: z.object({ email: emailField }),
  output: z.object({ status: z.literal('confirmation_sent'), expires_in_seconds: z.int() }),
  example: { email: 'sam@example.org' },
  failures: [404, 429, 502],
  async run({ email }, { env, origin, c }) {
    // The caller writes the Host header, and could have the token sent to a site of their own.
    if (!env.PUBLIC_URL && !LOOPBACK_ORIGIN.test(origin)) {
      throw new Refusal(
        'not_configured',
        'Sign-up is off at this address, because no PUBLIC_URL is set for its links.',
        { status: 404 },
      )
    }
    await count(env, 'source address', getSourceNetwork(c.req.raw.headers))
    await count(env, 'mailbox', getMailbox(email))
    await sendLink(env, email, `${origin}/v1/account/signup/${await saveSignup(env, email)}`)
    return { status: 'confirmation_sent' as const, expires_in_seconds: LINK_LIFETIME / SECOND }
  },
})

export const requestRoute: Route<Bound> = {
  ...operation,
  handle(c) {
    if (c.env.SIGNUP_FROM_EMAIL) return operation.handle(c)
    const contact = c.env.OPERATOR_CONTACT ? ` at ${c.env.OPERATOR_CONTACT}` : ''
    throw new Refusal(
      'not_configured',
      `Sign-up is off, because no SIGNUP_FROM_EMAIL is set. Ask the operator${contact} for a key.`,
      { status: 404 },
    )
  },
}

async function count(env: Env<'OPEN_CAPS'>, kind: keyof typeof DAILY_CAPS, subject: string): Promise<void> {
  const allowance = await getDailyCap(env, `signup ${kind}`, subject).take(DAILY_CAPS[kind])
  if (allowance.granted) return
  const retryAfter = getSecondsToReset(allowance)
  throw new Refusal('rate_limited', `This ${kind} has had its ${allowance.limit} sign-up requests of the UTC day.`, {
    retryAfter,
  })
}

async function sendLink(env: Env<'EMAIL'>, to: string, link: string): Promise<void> {
  const text = [
    'Open this link to create your Redshank account and see its API key:',
    link,
    `It works once, within ${LINK_LIFETIME / MINUTE} minutes. If you did not ask for it, ignore it: no account has been made.`,
  ].join('\n\n')
  try {
    await env.EMAIL.send({ from: env.SIGNUP_FROM_EMAIL ?? '', to, subject: 'Confirm your Redshank account', text })
  } catch (error) {
    logError('signup.send_failed', error)
    throw new Refusal('source_unavailable', 'The confirmation email could not be sent. A retry may help.')
  }
}
