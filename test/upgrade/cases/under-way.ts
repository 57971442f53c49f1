// Work that the release has begun when it is stopped. These cases come last, since they leave it unable to do more.
import { expect } from 'vitest'
import { sha256Hex } from '../../../shared/platform/vault.ts'
import { cast } from '../../../simulator/cast.ts'
import { eventually } from '../../support/helpers.ts'
import { type UpgradeCase, waitFor } from '../upgrade.ts'
import { addWebhook } from './monitoring.ts'

export const underWayCases: Record<string, UpgradeCase> = {
  async 'every type of queued message is handled'(service) {
    const { admin, listHeld } = service
    const [watcher, finder, refunded] = await Promise.all([1, 2, 3].map(() => service.createCustomer()))
    const [alerts, findings] = [await addWebhook(service, watcher), await addWebhook(service, finder)]
    await watcher.check('asset-intel', { action: 'register', assets: ['queued.example'] })
    const charged = await refunded.check('infostealer', { email: cast.cleanEmail })
    const readFeed = async () => (await admin('status')).feeds.find(({ name }: any) => name === 'kev')

    await service.holdQueues()
    await finder.check('infostealer', { email: cast.exposedEmail })
    await admin('corpus/import', { kind: 'indicator', source: 'queued', records: [{ value: 'queued.example' }] })
    await admin('feeds/sync', { feed: 'kev', force: true })
    // The release sends this one only while a till is out of reach, so it is written out.
    const call = {
      accountId: refunded.id,
      keyHash: sha256Hex(refunded.key),
      check: 'infostealer',
      price: 500_000,
      mayOwe: false,
    }
    await service.send('redshank-jobs', {
      type: 'charge.annul',
      call: { ...call, requestId: charged.headers.get('x-request-id') },
    })
    const types = new Set(['charge.annul', 'corpus.changed', 'feed.sync', 'metering', 'notices.relay'])
    await waitFor(() => expect(new Set(listHeld().map(({ body }) => body.type))).toEqual(types))

    return async () => {
      const handle = async (type: string, read: () => unknown, before: unknown, after: unknown) => {
        expect(await read(), `before ${type}`).toEqual(before)
        for (const { queue, body } of listHeld()) if (body.type === type) await service.send(queue, body)
        await eventually(read).toEqual(after)
      }
      const count = (events: any[], type: string) => () => events.filter((event) => event.type === type).length
      await handle('notices.relay', count(findings, 'finding'), 0, 1)
      await handle('corpus.changed', count(alerts, 'asset.matched'), 0, 1)
      await handle('metering', async () => (await finder.post('/v1/account/usage')).data.daily.length, 0, 1)
      await handle('charge.annul', async () => (await refunded.info()).credits_usd, 99.5, 100)
      await handle('feed.sync', async () => (await readFeed()).state, 'running', 'ok')
    }
  },

  async "a provider's spent budget and its pause still hold"({ simulator, createCustomer }) {
    const customer = await createCustomer()
    const askTwilio = (last: number) => customer.check('sim-swap', { phone: `+1202555010${last}` })
    const askHibp = () => customer.check('breach', { email: 'paused@example.net' })
    for (const last of [1, 2, 3, 4, 5]) await askTwilio(last)
    const throttle = () => new Response(null, { status: 429, headers: { 'retry-after': '600' } })
    simulator.serve('haveibeenpwned.com/api/v3/breachedaccount/paused', throttle)
    await askHibp()

    return async () => {
      const countAsked = () => simulator.seen().filter(({ url }) => /twilio|haveibeenpwned/.test(url.host)).length
      const asked = countAsked()
      for (const { headers } of [await askTwilio(6), await askHibp()]) {
        expect(Number(headers.get('retry-after'))).toBeGreaterThan(60)
      }
      expect(countAsked()).toBe(asked)
    }
  },

  async 'a hold is still there, and the retry of its call takes its place and is charged once'({
    simulator,
    admin,
    createCustomer,
  }) {
    const customer = await createCustomer({ credits_usd: 0.5 })
    const ask = () => customer.check('infostealer', { email: 'held@example.net' }, { 'idempotency-key': 'held' })
    simulator.fail('hudsonrock', 'timeout', { times: 1 })
    const asked = simulator.seen('hudsonrock').length
    // The release is killed while this waits for the provider.
    ask().catch(() => {})
    await waitFor(() => expect(simulator.seen('hudsonrock')).toHaveLength(asked + 1))

    return async () => {
      expect(await admin('status')).toMatchObject({ open_holds: 1 })
      expect((await ask()).headers.get('x-rs-charged-usd')).toBe('0.50')
      expect((await customer.check('infostealer', { email: 'other@example.net' })).status).toBe(402)
      expect([await customer.info(), await admin('status')]).toMatchObject([{ credits_usd: 0 }, { open_holds: 0 }])
    }
  },
}
