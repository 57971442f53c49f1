import { html } from 'hono/html'
import { SUMMARY } from '../guide.ts'

/** From an asset's plain name, such as `docs.css`, to the path that it is served at. */
export type AssetPaths = Record<string, string>
export type Markup = ReturnType<typeof html>

export function renderPage(name: 'console' | 'docs', title: string, assets: AssetPaths, body: Markup): string {
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="description" content="${SUMMARY}">
<title>${title}</title>
<link rel="icon" href="${assets['icon.svg']}">
<link rel="stylesheet" href="${assets[`${name}.css`]}">
<script type="module" src="${assets[`${name}.js`]}"></script>
</head>
<body>${body}</body>
</html>
`.toString()
}

export function renderConsole(assets: AssetPaths): string {
  const body = html`<div id="app"></div>
<noscript>The console needs JavaScript. <a href="/docs">The reference</a> does not.</noscript>`
  return renderPage('console', 'Redshank console', assets, body)
}

/** Text in which backticks mark code. */
export function renderText(text = ''): Markup {
  return html`${text.split('`').map((part, index) => (index % 2 ? html`<code>${part}</code>` : part))}`
}
