import { afterEach, expect, test, vi } from 'vitest'
import { createEgress } from '../../../egress/egress.ts'
import { enrichDomains, NOT_ENRICHED } from './enrich.ts'

afterEach(() => {
  vi.unstubAllGlobals()
  vi.useRealTimers()
})

test('sources that hang hold up no other, and are given up within 15 seconds', async () => {
  vi.useFakeTimers()
  const hang = () => new Promise(() => {})
  vi.stubGlobal('fetch', (url: string) => (url.includes('webrisk') ? Response.json({}) : hang()))
  const settings = { WEB_RISK_API_KEY: 'key' }
  const cache = { remember: async (_entry, { load }) => ({ value: await load() }) }
  const context: any = { settings, cache, egress: createEgress({ settings, deadline: Date.now() + 40_000 }) }
  const domains = Array.from({ length: 50 }, (_, index) => `lookalike${index}.com`)

  const finish = vi.fn()
  void enrichDomains(context, domains).then(finish)
  await vi.advanceTimersByTimeAsync(15_000)
  const byDomain = Object.fromEntries(domains.map((domain) => [domain, { ...NOT_ENRICHED, gsb_flagged: false }]))
  const timedOut = expect.objectContaining({ source: 'crtsh', status: 'timeout' })
  expect(finish).toHaveBeenCalledWith({ byDomain, readings: expect.arrayContaining([timedOut]) })
})
