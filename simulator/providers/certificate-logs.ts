import { DAY, toIso } from '../../shared/platform/time.ts'
import { cast } from '../cast.ts'
import { lookalikes } from '../lookalikes.ts'
import { defineProvider, type SimulatedProvider } from '../provider.ts'

export interface LoggedCertificate {
  names: string[]
  issuedDaysAgo: number
  daysLeft: number
}

export interface CertificateLogState {
  certificates: LoggedCertificate[]
}

const PAGE = 100

const createState = (): CertificateLogState => ({
  certificates: [
    { names: [cast.exposedDomain], issuedDaysAgo: 170, daysLeft: -80 },
    { names: [cast.exposedDomain, `www.${cast.exposedDomain}`], issuedDaysAgo: 78, daysLeft: 12 },
    { names: [cast.cleanDomain, `*.${cast.cleanDomain}`], issuedDaysAgo: 10, daysLeft: 80 },
    { names: [lookalikes.phishing], issuedDaysAgo: 2, daysLeft: 88 },
    { names: [lookalikes.staged], issuedDaysAgo: 4, daysLeft: 86 },
  ],
})

/** Half a day is added, so that whole days come out as given. */
function date({ issuedDaysAgo, daysLeft }: LoggedCertificate, zone: 'Z' | '') {
  const at = (days: number) => toIso(Date.now() + days * DAY).slice(0, 19) + zone
  return { not_before: at(-issuedDaysAgo), not_after: at(daysLeft + 0.5) }
}

export const crtSh: SimulatedProvider<CertificateLogState> = defineProvider<CertificateLogState>({
  source: 'crtsh',
  prefixes: ['crt.sh/?'],
  createState,
  handle(request, { certificates }) {
    const { searchParams } = new URL(request.url)
    const identity = searchParams.get('identity') ?? searchParams.get('q')
    if (!identity || searchParams.get('output') !== 'json') {
      return new Response('<!doctype html><title>crt.sh</title>', { headers: { 'content-type': 'text/html' } })
    }
    const entries = certificates.flatMap((certificate, serial) => {
      // As loose as the real search, which also finds testexample.com for example.com.
      const names = certificate.names.filter((name) => name.endsWith(identity))
      if (names.length === 0 || (certificate.daysLeft < 0 && searchParams.get('exclude') === 'expired')) return []
      const entry = {
        issuer_ca_id: 1,
        issuer_name: 'CN=Example CA',
        common_name: certificate.names[0],
        name_value: names.join('\n'),
        serial_number: serial.toString(16).padStart(8, '0'),
        ...date(certificate, ''),
      }
      const precertificate = { ...entry, id: 2 * serial }
      return [precertificate, { ...entry, id: 2 * serial + 1 }]
    })
    return Response.json(entries)
  },
})

export const certSpotter: SimulatedProvider<CertificateLogState> = defineProvider<CertificateLogState>({
  source: 'certspotter',
  prefixes: ['api.certspotter.com/v1/issuances?'],
  createState,
  handle(request, { certificates }) {
    const { searchParams } = new URL(request.url)
    const domain = searchParams.get('domain')
    if (!domain) return Response.json({ code: 'bad_request', message: 'domain is required' }, { status: 400 })
    const wanted = searchParams.get('match_wildcards') === 'true' ? [domain, domain.replace(/^[^.]+/, '*')] : [domain]
    const after = Number(searchParams.get('after') ?? -1)
    const issuances = certificates.flatMap((certificate, id) => {
      if (id <= after || certificate.daysLeft < 0 || !certificate.names.some((name) => wanted.includes(name))) return []
      const names = searchParams.getAll('expand').includes('dns_names') && { dns_names: certificate.names }
      return [{ id: String(id), ...names, ...date(certificate, 'Z'), revoked: false }]
    })
    return Response.json(issuances.slice(0, PAGE))
  },
})
