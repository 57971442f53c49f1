import { createHash } from 'node:crypto'
import { html, raw } from 'hono/html'
import { toIso } from '../../../shared/platform/time.ts'
import type { Report } from './store.ts'
import { STYLE } from './style.ts'
import { hasDegradedPart, isDegraded, isMembers, type Markup, renderSummary, toLabel } from './summary.ts'

export function showReport({ type, title, summary, createdAt }: Report): Promise<Response> {
  // People also share a whole reply, envelope and all.
  const isEnvelope = summary.ok === true && Object.keys(summary).length === 2
  const result = isEnvelope && isMembers(summary.data) ? summary.data : summary
  const heading = title ?? `${toLabel(type)} report`
  const content = html`<header>
      <h1>${heading}</h1>
      <p class="about"><span>${type}</span> · shared ${toIso(createdAt).slice(0, 16).replace('T', ' at ')} UTC</p>
      <p class="origin">A customer supplied this content. Redshank has not verified it, or that it came from a check.</p>
    </header>
    ${renderWarning(result)} ${renderSummary(result)}
    <footer>
      This is a snapshot and is not updated. “Not determined” means that a value is unknown, never that there is no risk.
    </footer>`
  return showPage(200, heading, content)
}

export function showMissing(): Promise<Response> {
  const content = html`<h1>No such report</h1>
    <p class="about">The link may be incomplete, or its owner may have revoked it.</p>`
  return showPage(404, 'No such report', content)
}

function renderWarning(result: Record<string, unknown>): Markup | null {
  if (!hasDegradedPart(result)) return null
  const [heading, subject] = isDegraded(result)
    ? ['No verdict', 'This result']
    : ['No verdict on some items', 'Part of this result']
  return html`<aside role="alert">
    <h2>${heading}</h2>
    <p>${subject} is degraded: a source failed or was incomplete. Findings stand, but their absence proves nothing.</p>
  </aside>`
}

async function showPage(status: number, title: string, content: Markup): Promise<Response> {
  const page = await html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex, nofollow">
<meta name="format-detection" content="telephone=no, email=no, address=no">
<title>${title} · Redshank</title>
<style>${raw(STYLE)}</style>
<main><p class="brand">Redshank <span>Shared report</span></p>${content}</main>
</html>`
  const styleHash = createHash('sha256').update(STYLE).digest('base64')
  const headers = {
    'content-type': 'text/html; charset=utf-8',
    'content-security-policy': `default-src 'none'; style-src 'sha256-${styleHash}'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'`,
    'cache-control': 'no-store',
    'referrer-policy': 'no-referrer',
    'x-content-type-options': 'nosniff',
    'x-robots-tag': 'noindex, nofollow',
  }
  return new Response(page.toString(), { status, headers })
}
