import { DAY, toIso } from '../../shared/platform/time.ts'
import { cast } from '../cast.ts'
import { LOGGED_LOOKALIKE, lookalikes } from '../lookalikes.ts'
import { defineProvider, type SimulatedProvider } from '../provider.ts'

export interface RdapState {
  /** Days since registration; null for an unregistered name. Any other name is ten years old. */
  ages: Map<string, number | null>
}

/** As in the real list, some suffixes in wide use are missing, such as io and de. */
const SERVICES: [string[], string[]][] = [
  [['com'], ['https://rdap.verisign.com/com/v1/']],
  [['net'], ['https://rdap.verisign.com/net/v1/']],
  [['org', 'info', 'xyz', 'top', 'app', 'dev', 'example'], ['https://rdap.registry.example/']],
]

export const rdap: SimulatedProvider<RdapState> = defineProvider<RdapState>({
  source: 'rdap',
  prefixes: ['data.iana.org/rdap/dns.json', 'rdap.verisign.com/', 'rdap.registry.example/'],
  createState: () => ({
    ages: new Map([
      [cast.badDomain, 4],
      [lookalikes.phishing, 3],
      [lookalikes.staged, 5],
      [LOGGED_LOOKALIKE.domain, 2],
    ]),
  }),
  handle({ url }, { ages }) {
    if (url.includes('data.iana.org')) {
      return Response.json({ version: '1.0', publication: toIso(Date.now()), services: SERVICES })
    }
    const [base, domain = ''] = url.split('domain/')
    const suffixes = SERVICES.find(([, bases]) => bases[0] === base)?.[0]
    const age = ages.get(domain)
    if (age === null || !suffixes?.includes(domain.slice(domain.indexOf('.') + 1))) {
      return Response.json({ errorCode: 404, title: 'Not found' }, { status: 404 })
    }
    const events = [
      { eventAction: 'expiration', eventDate: toIso(Date.now() + 300 * DAY) },
      { eventAction: 'registration', eventDate: toIso(Date.now() - ((age ?? 3650) + 0.5) * DAY) },
    ]
    const headers = { 'content-type': 'application/rdap+json' }
    return Response.json({ objectClassName: 'domain', ldhName: domain.toUpperCase(), events }, { headers })
  },
})
