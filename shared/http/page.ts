import { createHash } from 'node:crypto'
import { html, raw } from 'hono/html'

export type Markup = ReturnType<typeof html>

/** What the pages of one kind have in common. */
export interface PageKind {
  /** Shown beside the product's name. */
  section: string
  style: string
  hasForms?: boolean
}

/** A page that runs no script, loads nothing, and keeps its address from caches, search engines and other sites. */
export async function showPage(kind: PageKind, status: number, title: string, content: Markup): Promise<Response> {
  const page = await html`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="robots" content="noindex, nofollow">
<meta name="format-detection" content="telephone=no, email=no, address=no">
<title>${title} · Redshank</title>
<style>${raw(kind.style)}</style>
<main><p class="brand">Redshank <span>${kind.section}</span></p>${content}</main>
</html>`
  const styleHash = createHash('sha256').update(kind.style).digest('base64')
  const forms = kind.hasForms ? 'self' : 'none'
  const headers = {
    'content-type': 'text/html; charset=utf-8',
    'content-security-policy': `default-src 'none'; style-src 'sha256-${styleHash}'; base-uri 'none'; form-action '${forms}'; frame-ancestors 'none'`,
    'cache-control': 'no-store',
    'referrer-policy': 'no-referrer',
    'x-content-type-options': 'nosniff',
    'x-robots-tag': 'noindex, nofollow',
  }
  return new Response(page.toString(), { status, headers })
}
