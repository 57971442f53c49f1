import { defineProvider } from '../provider.ts'

const common = { description: 'Text by the criminals, which must not be stored.' }
const live = (domain: string) => ({
  ...common,
  victim: 'A Made-up Company',
  domain,
  group: 'examplelocker',
  discovered: '2026-08-14T10:00:16.686977+00:00',
  infostealer: '',
})
const look = (post_title: string) => ({
  ...common,
  post_title,
  group_name: 'examplelocker',
  discovered: '2026-08-14 16:30:04.293575',
})

const MONTH = /^\/(v2\/victims\/\d{4}\/\d\d?|api\/posts\/\d{4}\/\d\d)$/

/** ransomware.live, its PRO API and RansomLook. Each names a victim that the others do not. */
export const ransomwareFeed = defineProvider({
  source: 'ransomware',
  prefixes: ['api.ransomware.live/', 'api-pro.ransomware.live/', 'www.ransomlook.io/'],
  settings: { VICTIM_HISTORY_MONTHS: '1' },
  handle(request) {
    const { host, pathname } = new URL(request.url)
    switch (host + (MONTH.test(pathname) ? '/month' : pathname)) {
      case 'api.ransomware.live/v2/recentvictims':
        return Response.json([live('www.live-victim.example'), live('')])
      case 'api.ransomware.live/month':
        return Response.json({ error: 'No victims found' }, { status: 500 })
      case 'api-pro.ransomware.live/victims/recent':
        if (!request.headers.get('x-api-key')) return Response.json({ message: 'Missing key' }, { status: 401 })
        return Response.json({ count: 1, victims: [{ ...look('A Made-up Company'), website: 'pro-victim.example' }] })
      case 'www.ransomlook.io/api/recent':
        return Response.json([look('https://look-victim.example/'), look('A Made-up Company')])
      case 'www.ransomlook.io/month':
        return Response.json([])
      default:
        return new Response('<!doctype html><title>Home</title>', { headers: { 'content-type': 'text/html' } })
    }
  },
})
