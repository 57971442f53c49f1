import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { createEgress } from '../shared/egress/egress.ts'
import { DAY, MINUTE } from '../shared/platform/time.ts'
import { searchCrtSh } from '../shared/providers/certificate-logs.ts'
import { createHttpsResolver } from '../shared/providers/dns/https.ts'
import type { ProviderContext } from '../shared/providers/provider.ts'
import { getRegistrationAge } from '../shared/providers/rdap.ts'
import { getHostReport } from '../shared/providers/virustotal-hosts.ts'
import { type Simulator, startSimulator } from '../simulator/simulator.ts'
import { hasSharedData, readShared } from './support/shared-data.ts'

describe.skipIf(!hasSharedData)('recorded replies', () => {
  let simulator: Simulator
  let context: ProviderContext
  beforeAll(async () => {
    simulator = await startSimulator()
    const { settings } = simulator
    const cache = {
      has: async () => false,
      remember: async (_: unknown, { load }: any) => ({ value: await load(), observedAt: Date.now(), cached: false }),
    }
    context = { settings, cache, egress: createEgress({ settings, deadline: Date.now() + 5 * MINUTE }) }
  })
  afterAll(() => simulator.stop())

  const replay = (prefix: string, file: string) =>
    simulator.serve(prefix, () => new Response(readShared(`providers/${file}.json`)))

  test.each([
    ['www.google.com', 'rdap.verisign.com/com/v1/domain/google.com', 'verisign-google.com', '1997-09-15T04:00:00Z'],
    ['norway.no', 'rdap.norid.no/domain/norway.no', 'norid-norway.no', '2017-01-24T12:09:23Z'],
    ['example.cz', 'rdap.nic.cz/domain/example.cz', 'nic.cz-example.cz', '2004-08-30T22:55:00Z'],
  ])('RDAP dates %s by its top-level registration event', async (host, address, file, registered) => {
    replay('data.iana.org/', 'rdap/iana-dns-2022')
    replay(address, `rdap/${file}`)
    const value = Math.floor((Date.now() - Date.parse(registered)) / DAY)
    expect(await getRegistrationAge(context, host)).toMatchObject({ ok: true, value })
    expect(await getRegistrationAge(context, 'example.de')).toMatchObject({ ok: true, value: null })
  })

  test.each(['example.com', 'example.com-exclude-expired'])(
    'crt.sh %s: UTC, and one certificate for two entries',
    async (file) => {
      replay('crt.sh/', `crtsh/${file}`)
      const { value }: any = await searchCrtSh(context, 'example.com')
      expect(value.filter((one: any) => one.notBefore === Date.parse('2023-01-13T00:00:00Z'))).toEqual([
        expect.objectContaining({
          names: expect.arrayContaining(['example.com', 'www.example.com']),
          notAfter: Date.parse('2024-02-13T23:59:59Z'),
        }),
      ])
    },
  )

  test.each([
    ['google-example.com-any', 'A', '93.184.216.34'],
    ['cloudflare-example.com-aaaa', 'AAAA', '2606:2800:220:1:248:1893:25c8:1946'],
  ] as const)('DNS %s gives only addresses', async (file, type, address) => {
    replay('cloudflare-dns.com/', `doh/${file}`)
    const reading = await createHttpsResolver(context.egress).resolve('example.com', type)
    expect(reading).toMatchObject({ value: { outcome: 'exists', addresses: [address] } })
  })

  test.each([
    [
      'ip',
      'ip_addresses/192.0.2.1',
      'ipv4',
      { reputation: 1, malicious: 4, asOwner: 'CLOUD-SOUTH', country: 'GB' },
      '2019-08-20T01:45:26.000Z',
    ],
    [
      'domain',
      'domains/example.com',
      'domain',
      { reputation: -37, malicious: 6, suspicious: 0 },
      '2019-08-08T00:12:28.000Z',
    ],
  ] as const)("VirusTotal's %s report counts engines", async (type, path, file, expected, newest) => {
    replay(`www.virustotal.com/api/v3/${path}`, `virustotal/${file}-report`)
    replay(`www.virustotal.com/api/v3/${path}/resolutions`, `virustotal/${type}-resolutions`)
    const { value }: any = await getHostReport(context, { type, value: path.replace(/.*\//, '') })
    expect(value).toMatchObject(expected)
    expect(value.resolutions[0].date).toBe(newest)
  })
})
