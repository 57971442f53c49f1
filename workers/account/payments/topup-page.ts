import { html } from 'hono/html'
import { openPortal, startSubscription, startTopup } from '../../../shared/billing/stripe/checkout.ts'
import { OFFER_NAMES, takesCards } from '../../../shared/billing/stripe/offers.ts'
import { admit, requireKey } from '../../../shared/http/auth.ts'
import { readBytes } from '../../../shared/http/body.ts'
import { toRefusal } from '../../../shared/http/envelope.ts'
import { getOrigin, type RequestContext, type Route } from '../../../shared/http/route.ts'
import { parseInput } from '../../../shared/identifiers/validate.ts'
import { Refusal } from '../../../shared/platform/errors.ts'
import { usd } from '../../../shared/platform/money.ts'
import type { Bound } from '../bindings.ts'
import { describePages, showAccountPage } from '../page.ts'
import { topupInput } from './checkout.ts'
import { renderContact, renderForm } from './topup-form.ts'

const TITLE = 'Add credit or subscribe'

const asPage = { access: 'public', tag: 'account' } as const

async function findDestination(c: RequestContext<Bound>, form: URLSearchParams): Promise<string> {
  const principal = await admit(c, 'manage', requireKey(form.get('key')?.trim() ?? ''))
  const buyer = { env: c.env, principal, origin: getOrigin(c) }
  if (form.has('portal')) return openPortal(buyer)

  const choice = form.get('choice')
  const offer = OFFER_NAMES.find((name) => name === choice)
  // With no script to tick its button, a typed amount beside another choice leaves in doubt what was meant.
  if (choice !== 'other' && form.get('amount_usd')) {
    throw new Refusal('invalid_request', 'Choose “Another amount” to pay the amount that you typed, or clear it.')
  }
  if (offer) return startSubscription(buyer, offer)
  const amount = choice === 'other' ? form.get('amount_usd') : choice
  return startTopup(buyer, usd(parseInput(topupInput, { amount_usd: amount ? Number(amount) : undefined }).amount_usd))
}

async function submit(c: RequestContext<Bound>): Promise<Response> {
  if (!takesCards(c.env)) return showAccountPage(TITLE, renderContact(c.env), 404)
  let form: URLSearchParams | undefined
  try {
    form = new URLSearchParams(new TextDecoder().decode(await readBytes(c.req.raw)))
    const { href } = new URL(await findDestination(c, form))
    // Browsers hold a redirect to the form-action policy, and Checkout may be on a domain of the operator's own.
    c.set('replyHeaders', { refresh: `0; url=${href}` })
    return await showAccountPage('On to Stripe', html`<p>If nothing happens, <a href="${href}">continue here</a>.</p>`)
  } catch (error) {
    const { status, message } = toRefusal(c, error)
    return showAccountPage(TITLE, html`<p role="alert">${message}</p>${renderForm(c.env, form)}`, status)
  }
}

function returnPage(path: string, summary: string, title: string, text: string): Route<Bound> {
  const content = () =>
    html`<p>${text}</p><p><a href="/topup">Back to billing</a> · <a href="/">Open the console</a></p>`
  const handle = () => showAccountPage(title, content())
  return { ...asPage, methods: ['GET'], path, summary, replies: describePages(200), handle }
}

export const topupPageRoutes: Route<Bound>[] = [
  {
    ...asPage,
    methods: ['GET'],
    path: '/topup',
    summary: "The page behind a 402's topup_url. Without Stripe it says how to reach the operator.",
    replies: describePages(200),
    handle: ({ env }) => showAccountPage(TITLE, takesCards(env) ? renderForm(env) : renderContact(env)),
  },
  {
    ...asPage,
    methods: ['POST'],
    path: '/topup',
    summary: "Takes that page's form, and sends the browser on to Stripe.",
    replies: describePages(200, 400, 401, 404, 409, 500, 502),
    handle: submit,
  },
  returnPage(
    '/topup/success',
    'Where Checkout returns after a payment.',
    'Thank you',
    'Your account is updated as soon as Stripe confirms the payment: within moments for a card, and some days for a bank debit. Your key stays the same.',
  ),
  returnPage(
    '/topup/cancelled',
    'Where Checkout returns without a payment.',
    'Nothing was charged',
    'You left Stripe before paying, and your account is as it was.',
  ),
]
