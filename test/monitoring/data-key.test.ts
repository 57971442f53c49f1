import { expect, test } from 'vitest'
import { randomHex } from '../../shared/platform/vault.ts'
import { eventually } from '../support/helpers.ts'
import { registerReceiver } from '../support/receiver.ts'
import { useStack } from '../support/use-stack.ts'

const stack = useStack()

test('a webhook, its log and a report outlive a new data key, and come back with a previous one that was dropped', async () => {
  const customer = await stack.createCustomer({ plan: 'intel_499' })
  const receiver = await registerReceiver(stack, customer)
  await customer.post('/v1/webhook/test')
  await receiver.waitFor(1)
  const { share_url } = (await customer.post('/v1/report/share', { report_type: 'breach', summary: {} })).data
  const readStatuses = async () => {
    const paths = ['/v1/account/info', '/v1/webhook/deliveries', '/v1/report/list']
    return (await Promise.all([fetch(share_url), ...paths.map((path) => customer.post(path))])).map((one) => one.status)
  }

  const DATA_KEY_PREVIOUS = stack.getSettings().DATA_KEY
  await stack.restart({ DATA_KEY: randomHex(32) })
  expect(await readStatuses()).toEqual([500, 500, 500, 500])
  expect(stack.logs.join()).toContain('DATA_KEY_UNKNOWN')
  await customer.check('asset-intel', { action: 'register', assets: ['rotated.example'] })
  await stack.admin('corpus/import', { kind: 'indicator', source: 'own', records: [{ value: 'rotated.example' }] })
  await eventually(() => stack.logs.join()).toContain('notices.relay_failed')

  await stack.restart({ DATA_KEY_PREVIOUS })
  expect(await readStatuses()).toEqual([200, 200, 200, 200])
  await stack.runScheduled()
  expect((await receiver.waitFor(2)).at(-1)).toMatchObject({ type: 'asset.matched' })
})
