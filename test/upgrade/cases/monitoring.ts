import { Webhook } from 'standardwebhooks'
import { expect } from 'vitest'
import { cast } from '../../../simulator/cast.ts'
import { eventually } from '../../support/helpers.ts'
import { type Upgrade, type UpgradeCase, waitFor } from '../upgrade.ts'

/** A webhook that refuses until the upgrade. Returns the events that it then takes, signed with the release's secret. */
export async function addWebhook(service: Upgrade, customer: any): Promise<any[]> {
  const address = `hooks.example/${customer.id}`
  const { signing_secret } = (await customer.post('/v1/webhook/configure', { webhook_url: `https://${address}` })).data
  const events: unknown[] = []
  service.simulator.serve(address, async (request) => {
    if (!service.isUpgraded) return new Response(null, { status: 503 })
    events.push(new Webhook(signing_secret).verify(await request.text(), Object.fromEntries(request.headers)))
    return new Response(null, { status: 204 })
  })
  return events
}

export const monitoringCases: Record<string, UpgradeCase> = {
  async 'assets are still listed, matched and watched'(service) {
    const customer = await service.createCustomer()
    const events = await addWebhook(service, customer)
    const ask = async (action: string, assets?: string[]) =>
      (await customer.check('asset-intel', { action, assets })).data
    await ask('register', ['watched.example', '203.0.113.0/24'])
    const [{ assets }, { matches }] = [await ask('list'), await ask('sweep')]
    expect([assets.length, matches.length]).toEqual([2, 1])

    return async () => {
      expect([await ask('list'), await ask('sweep')]).toMatchObject([{ assets }, { matches }])
      await service.admin('corpus/import', {
        kind: 'indicator',
        source: 'later',
        records: [{ value: 'watched.example' }],
      })
      await eventually(() => events.filter(({ type }) => type === 'asset.matched')).toMatchObject([
        { payload: { asset: 'watched.example' } },
      ])
    }
  },

  async 'a webhook for all events gets those of watches, and one for some does not'(service) {
    const [all, some] = [await service.createCustomer(), await service.createCustomer()]
    const events = await addWebhook(service, all)
    await some.post('/v1/webhook/configure', { webhook_url: 'https://hooks.example/some', events: ['finding'] })

    return async () => {
      await all.post('/v1/watches/create', { checks: ['session-risk'], subjects: [cast.cleanEmail] })
      await eventually(() => events).toMatchObject([{ type: 'watch.completed' }])
      const { webhook } = (await some.post('/v1/webhook/deliveries')).data
      expect(webhook).toMatchObject({ events: ['finding'], format: 'standard' })
    }
  },

  async 'a shared report still opens, and a revoked one does not'({ createCustomer }) {
    const customer = await createCustomer({ plan: 'intel_499' })
    const report = { report_type: 'breach', title: 'Spring audit', summary: { verdict: 'Three laptops' } }
    const share = async () => (await customer.post('/v1/report/share', report)).data
    const [kept, revoked] = [await share(), await share()]
    await customer.post('/v1/report/revoke', { report_id: revoked.report_id })
    const { data } = await customer.post('/v1/report/list')

    return async () => {
      expect(await (await fetch(kept.share_url)).text()).toMatch(/Spring audit.*Three laptops/s)
      expect((await fetch(revoked.share_url)).status).toBe(404)
      expect((await customer.post('/v1/report/list')).data).toMatchObject(data)
    }
  },

  async 'a finished scan keeps its result, and a pending one finishes'(service) {
    const { simulator, post, createCustomer } = service
    const customer = await createCustomer()
    const scan = async (url: string) => (await customer.check('scan-url', { url })).data.poll_endpoint
    const read = async (path: string) => (await post(path)).data
    const finished = await scan(`${cast.badUrl}/1`)
    await waitFor(async () => expect(await read(finished)).toMatchObject({ status: 'completed' }))
    const result = await read(finished)
    simulator.fail('virustotal', '500', {
      when: ({ url }) => url.pathname.includes('/analyses/') && !service.isUpgraded,
    })
    const pending = await scan(`${cast.badUrl}/2`)
    expect(await read(pending)).toMatchObject({ status: 'pending' })

    return async () => {
      expect(await read(finished)).toMatchObject(result)
      await eventually(() => read(pending)).toMatchObject({ status: 'completed', malicious: result.malicious })
    }
  },

  async "a webhook's pending event is delivered, under the same secret"(service) {
    const customer = await service.createCustomer()
    const events = await addWebhook(service, customer)
    const list = async () => (await customer.post('/v1/webhook/deliveries')).data.deliveries
    await customer.check('infostealer', { email: cast.exposedEmail })
    await waitFor(async () => expect((await list())[0]?.attempts).toBeGreaterThan(0))
    const [{ id, payload, status }] = await list()
    expect(status).toBe('pending')

    return async () => {
      await eventually(list).toMatchObject([{ id, payload, status: 'delivered' }])
      expect(events).toMatchObject([{ type: 'finding', payload }])
    }
  },
}
