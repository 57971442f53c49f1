import { beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { campaignScan } from '../../shared/checks/scans/campaign-scan.ts'
import { scamkitMatch } from '../../shared/checks/scans/scamkit-match.ts'
import { cast } from '../../simulator/cast.ts'
import { DEMO_FAMILY, demoBranding } from '../../simulator/kits.ts'
import { seedCorpus } from '../../simulator/seed.ts'
import { eventually } from '../support/helpers.ts'
import type { Customer } from '../support/stack.ts'
import { useStack } from '../support/use-stack.ts'

const stack = useStack()
const KIT = scamkitMatch.example.fingerprint_id

let customer: Customer
beforeEach(async () => {
  customer = await stack.createCustomer()
})

async function scan(request: object) {
  const { status, headers, body, data } = await customer.check('campaign-scan', request)
  const risks = data?.indicators.map(({ risk }) => risk)
  return { ...data, status, error: body.error, risks, charged: headers.get('x-rs-charged-usd') }
}

describe('with nothing imported', () => {
  test('ids that nothing can be compared with are no verdict', async () => {
    expect(await scan({ fingerprint_ids: [KIT] })).toMatchObject({
      status: 500,
      error: expect.stringContaining('an import of kit records'),
    })
  })

  test('a sub-check that the deployment lacks is named, degrades nothing, and rules out LOW', async () => {
    expect(await scan({ emails: [cast.cleanEmail], fingerprint_ids: [KIT] })).toMatchObject({
      risks: ['UNKNOWN', 'UNKNOWN'],
      aggregate_risk: 'UNKNOWN',
      indicators: [
        {
          degraded: false,
          results: { breach: { status: 'ok' }, sessions: { status: 'not_configured', flagged: null } },
        },
        {},
      ],
      charged: '5.50',
    })
  })
})

describe('with the demo corpus', () => {
  beforeAll(() => seedCorpus(stack.admin))

  test('every sort of indicator is judged, and what two pages share is named', async () => {
    const data = await scan(campaignScan.example)
    expect(data).toMatchObject({
      indicators_scanned: 8,
      kit_families: [DEMO_FAMILY],
      shared_exfil_hosts: [demoBranding.host, 'api.telegram.org'],
      shared_kit_fingerprints: [KIT],
      aggregate_risk: 'CRITICAL',
      degraded: false,
    })
    expect(data.indicators.map(({ type, risk }) => `${type} ${risk}`)).toEqual([
      'domain HIGH',
      'url CRITICAL',
      'url CRITICAL',
      'email CRITICAL',
      'wallet HIGH',
      'wallet HIGH',
      'phone HIGH',
      'file_url UNKNOWN',
    ])
    expect(stack.simulator.seen('virustotal').map(({ method }) => method)).toEqual(['GET'])
  })

  test('an indicator counts once in any spelling, and three at HIGH make a campaign CRITICAL', async () => {
    const domains = ['bad.example', 'hxxp://www.bad[.]example', 'a.bad.example']
    expect(await scan({ domains })).toMatchObject({ indicators_scanned: 2, aggregate_risk: 'HIGH' })
    expect(await scan({ domains, phones: ['+1 (202) 555-0143'] })).toMatchObject({
      aggregate_risk: 'CRITICAL',
      max_indicator_risk: 'HIGH',
    })
  })

  test('a lost sub-check is never LOW, and the call is charged only for a finding or a complete indicator', async () => {
    stack.simulator.fail('hudsonrock', '500')
    const quiet = { emails: [cast.cleanEmail], phones: [cast.silentPhone] }
    expect(await scan(quiet)).toMatchObject({ risks: ['UNKNOWN', 'UNKNOWN'], degraded: true, charged: '0.00' })
    expect(await scan({ ...quiet, domains: [cast.cleanDomain] })).toMatchObject({
      risks: ['LOW', 'UNKNOWN', 'UNKNOWN'],
      aggregate_risk: 'UNKNOWN',
      charged: '5.50',
    })
    expect(await scan({ emails: [cast.exposedEmail] })).toMatchObject({ risks: ['CRITICAL'], charged: '5.50' })
  })

  test('a host that hangs holds up no other indicator', async () => {
    const release = Promise.withResolvers<void>()
    stack.simulator.serve('slow.example/', () => release.promise.then(() => new Response(null, { status: 503 })))
    const urls = [...'abcdef'].map((path) => `https://slow.example/${path}`)
    const scanning = scan({ urls: [...urls, 'https://post.bad.example/'] })
    await eventually(() => stack.simulator.seen('customer-url')).toHaveLength(1)
    expect(stack.simulator.seen('slow.example/').length).toBeLessThanOrEqual(2)
    release.resolve()
    expect((await scanning).indicators.map(({ results }) => results.kit.status)).toEqual([
      ...Array(6).fill('failed'),
      'ok',
    ])
  })
})

test.each([
  [{}, /1 to 25 indicators/],
  [{ domains: Array(20).fill('a.example'), emails: Array(6).fill('a@b.example') }, /1 to 25 indicators/],
  [{ phones: ['202-555-0143'] }, /^phones\[0\] must start with \+/],
])('%j is refused', async (request, error) => {
  expect(await scan(request)).toMatchObject({ status: 400, error: expect.stringMatching(error) })
})
