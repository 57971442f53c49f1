import { cast } from '../cast.ts'
import { defineProvider } from '../provider.ts'

const record = (id: string, cpe: string, baseScore: number, description: string) => ({
  id,
  published: '2025-01-15T10:15:00.000',
  vulnStatus: 'Analyzed',
  descriptions: [{ lang: 'en', value: description }],
  metrics: { cvssMetricV31: [{ type: 'Primary', cvssData: { version: '3.1', baseScore } }] },
  configurations: [{ nodes: [{ cpeMatch: [{ vulnerable: true, criteria: `cpe:2.3:a:${cpe}:*:*:*:*:*:*:*:*` }] }] }],
})

const records = [
  record(cast.exploitedCve, 'apache:log4j', 10, `A simulated entry: Apache ${cast.exploitedProduct} runs remote code.`),
  record('CVE-2099-1001', 'wader_networks:mudflat_vpn', 7.5, 'A simulated entry: the login page leaks memory.'),
  record('CVE-2099-2001', 'wader_networks:estuary_cms', 8.8, 'A simulated entry: Estuary CMS allows SQL injection.'),
  record('CVE-2099-2002', 'wader_networks:estuary_cms', 4.3, 'A simulated entry: Estuary CMS shows its version.'),
]

export const nvd = defineProvider({
  source: 'nvd',
  prefixes: ['services.nvd.nist.gov/'],
  handle(request) {
    const { pathname, searchParams } = new URL(request.url)
    const id = searchParams.get('cveId')
    const words = searchParams.get('keywordSearch')?.toLowerCase().split(' ')
    if (pathname !== '/rest/json/cves/2.0' || !(id || words)) {
      return new Response(null, { status: 404, headers: { message: 'Invalid parameter.' } })
    }
    const found = records.filter((cve) =>
      words ? words.every((word) => cve.descriptions[0]?.value.toLowerCase().includes(word)) : cve.id === id,
    )
    const vulnerabilities = found.map((cve) => ({ cve }))
    return Response.json({ resultsPerPage: found.length, startIndex: 0, totalResults: found.length, vulnerabilities })
  },
})
