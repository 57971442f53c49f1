import { randomHex } from '../../shared/platform/vault.ts'
import { cast } from '../cast.ts'
import { defineProvider, type SimulatedProvider } from '../provider.ts'

const HIBP_API_KEY = randomHex(16)
const lastYear = `${new Date().getUTCFullYear() - 1}-11-02`

const breaches = [
  {
    name: 'ExampleShop',
    domain: cast.exposedDomain,
    date: lastYear,
    accounts: 1_200_000,
    classes: ['Email addresses', 'Passwords'],
  },
  // An app on the OAuth watchlist.
  {
    name: 'Dropbox',
    domain: 'dropbox.com',
    date: '2012-07-01',
    accounts: 68_000_000,
    classes: ['Email addresses', 'Passwords'],
  },
]
type Breach = (typeof breaches)[number]

const getLastSegment = (url: URL) => decodeURIComponent(url.pathname.slice(url.pathname.lastIndexOf('/') + 1))

function inHibpForm({ name, domain, date, accounts, classes }: Breach) {
  return {
    Name: name,
    Title: name,
    Domain: domain,
    BreachDate: date,
    AddedDate: `${date}T00:00:00Z`,
    PwnCount: accounts,
    Description: 'A <em>simulated</em> breach record.',
    DataClasses: classes,
    IsVerified: true,
    IsFabricated: false,
    IsSpamList: false,
  }
}

export const hibp: SimulatedProvider = defineProvider({
  source: 'hibp',
  prefixes: ['haveibeenpwned.com/api/v3/breachedaccount/'],
  settings: { HIBP_API_KEY },
  handle({ headers, url: address }) {
    if (!headers.get('user-agent')) return new Response('API request must include a user agent.', { status: 403 })
    if (headers.get('hibp-api-key') !== HIBP_API_KEY) return new Response('Access denied.', { status: 401 })
    const url = new URL(address)
    if (getLastSegment(url) !== cast.exposedEmail) return new Response(null, { status: 404 })
    const isWhole = url.searchParams.get('truncateResponse') === 'false'
    return Response.json(breaches.map((breach) => (isWhole ? inHibpForm(breach) : { Name: breach.name })))
  },
})

export const hibpCatalogue: SimulatedProvider = defineProvider({
  source: 'hibp-catalogue',
  prefixes: ['haveibeenpwned.com/'],
  handle(request) {
    const { pathname, searchParams } = new URL(request.url)
    if (pathname !== '/api/v3/breaches') return new Response(null, { status: 404 })
    const domain = searchParams.get('domain')
    return Response.json(breaches.filter((breach) => !domain || breach.domain === domain).map(inHibpForm))
  },
})

/** Not among the simulator's settings, since most deployments call XposedOrNot without a key. */
export const xposedOrNotKey = { XPOSEDORNOT_API_KEY: randomHex(16) }

export const xposedOrNotPlus: SimulatedProvider = defineProvider({
  source: 'xposedornot',
  prefixes: ['plus-api.xposedornot.com/v3/check-email/'],
  handle({ headers, url: address }) {
    if (headers.get('x-api-key') !== xposedOrNotKey.XPOSEDORNOT_API_KEY) {
      return Response.json({ detail: { status: 'error', message: 'Invalid API key' } }, { status: 401 })
    }
    const url = new URL(address)
    const email = getLastSegment(url)
    const found = (email === cast.exposedEmail ? breaches : []).map(({ name, domain, date, classes }) =>
      url.searchParams.get('detailed') === 'true'
        ? { breach_id: name, breached_date: `${date}T00:00:00+00:00`, xposed_data: classes.join(';'), domain }
        : name,
    )
    return Response.json({ status: 'success', email, breaches: found })
  },
})

export const xposedOrNot: SimulatedProvider = defineProvider({
  source: 'xposedornot',
  prefixes: ['api.xposedornot.com/'],
  handle(request) {
    const url = new URL(request.url)
    if (!url.pathname.startsWith('/v1/check-email/')) return Response.json({ detail: 'Not Found' }, { status: 404 })
    const email = getLastSegment(url)
    if (email !== cast.exposedEmail) return Response.json({ Error: 'Not found', email: null })
    const details = breaches.map(({ name, domain, date, accounts, classes }) => ({
      name,
      records_exposed: accounts,
      breach_date: `${date}T00:00:00+00:00`,
      exposed_data: classes,
      company: { name: domain, industry: 'Retail' },
      security: { password_risk: 'hardtocrack', is_searchable: true, is_verified: true },
    }))
    return Response.json({
      breaches: [breaches.map((breach) => breach.name)],
      ...(url.searchParams.get('details') === 'true' && { breach_details: details }),
      email,
      status: 'success',
    })
  },
})
