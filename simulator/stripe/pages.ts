// Stand-ins for Stripe's hosted pages. They ask for no card.
import { html } from 'hono/html'
import type { Markup } from '../../shared/http/page.ts'
import { getCheckout } from './api.ts'
import { changeStatus, deliver, pay } from './events.ts'
import type { StripeState } from './state.ts'
import { missing } from './wire.ts'

const getId = (request: Request) => new URL(request.url).pathname.split('/').at(-1) ?? ''

async function show(title: string, content: Markup): Promise<Response> {
  const page = await html`<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>${title}</title>
<style>body { max-width: 30rem; margin: 4rem auto; padding: 0 1rem; font: 16px/1.5 system-ui, sans-serif }
button { padding: .5rem 1.2rem; font: inherit }</style>
<p><mark>Simulated Stripe. No card is asked for, and no money moves.</mark></p><h1>${title}</h1>${content}</html>`
  return new Response(page.toString(), { headers: { 'content-type': 'text/html; charset=utf-8' } })
}

export async function answerCheckout(request: Request, state: StripeState): Promise<Response> {
  const { session, product, note } = getCheckout(state, getId(request))
  if (session.status !== 'open') return show(product, html`<p>This page is ${session.status}.</p>`)
  if (request.method === 'POST') {
    for (const event of pay(state, session.id)) await deliver(state, event)
    return Response.redirect(session.success_url, 303)
  }
  const due = `$${((session.amount_total ?? 0) / 100).toFixed(2)} today`
  const content = html`<p>${due}${session.mode === 'subscription' && ', and then a bill each month'}.</p><p>${note}</p>
    <form method="post"><button>Pay</button> <a href="${session.cancel_url}">Back</a></form>`
  return show(product, content)
}

export async function answerPortal(request: Request, state: StripeState): Promise<Response> {
  const portal = state.portals.get(getId(request)) ?? missing('portal session', getId(request))
  const listRunning = () =>
    [...state.subscriptions.values()].filter((one) => one.customer === portal.customer && one.status !== 'canceled')
  const chosen = new URLSearchParams(await request.text()).get('cancel')
  if (chosen && listRunning().some(({ id }) => id === chosen))
    await deliver(state, changeStatus(state, chosen, 'canceled'))
  const rows = listRunning().map(
    ({ id, metadata }) => html`<p><button name="cancel" value="${id}">Cancel ${metadata.redshank_plan}</button></p>`,
  )
  const content = html`<form method="post">${rows.length > 0 ? rows : 'You have no subscription.'}</form>
    <p><a href="${portal.return_url}">Return</a></p>`
  return show('Billing', content)
}
