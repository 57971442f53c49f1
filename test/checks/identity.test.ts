import { expect, test } from 'vitest'
import { cast } from '../simulator/cast.ts'
import { useStack } from '../support/use-stack.ts'

const stack = useStack()

test('an infected address is found, without the passwords that the provider sends along', async () => {
  const customer = await stack.createCustomer()
  const { status, headers, data } = await customer.check('infostealer', { email: ' Pat@Example.COM ' })

  expect(status).toBe(200)
  expect(data).toMatchObject({ email: cast.exposedEmail, found: true, stealer_count: 1, valid_for_seconds: 604_800 })
  expect(data.stealers).toEqual([
    {
      date_compromised: expect.any(String),
      computer_name: 'DESKTOP-EXAMPLE',
      operating_system: 'Windows 11 Pro',
      malware_path: '',
      total_corporate_services: 3,
      total_user_services: 41,
    },
  ])
  expect(headers.get('x-rs-charged-usd')).toBe('0.50')
  expect((await customer.info()).credits_usd).toBe(99.5)
  await expect.poll(async () => (await customer.charges())[0].event, { timeout: 20_000 }).toBe('delivered')
})

test('a clean address is kept for six hours', async () => {
  const customer = await stack.createCustomer()
  const { data } = await customer.check('infostealer', { email: cast.cleanEmail })
  expect(data).toMatchObject({ found: false, stealer_count: 0, degraded: false, valid_for_seconds: 21_600 })
})
