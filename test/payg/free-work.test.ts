import { expect, test } from 'vitest'
import { cast } from '../../simulator/cast.ts'
import { createWallet } from '../../simulator/chains/wallet.ts'
import { atOnce, countStatuses } from '../support/helpers.ts'
import { afterPaying, PATH, PRICE, usePaidStack } from '../support/use-paid-stack.ts'

const { stack, chains, send, countLookups } = usePaidStack()

test('one payment that never settles buys 20 lookups, however often it is sent', async () => {
  const path = '/v1/payg/sim-swap'
  const payment = await (await createWallet(chains)).sign(stack.url + path)
  const answers = []
  while (answers.length < 24) answers.push(await send(payment, { phone: cast.silentPhone }, path))
  expect([countStatuses(answers), stack.simulator.seen('twilio').length]).toEqual([{ 503: 20, 502: 4 }, 20])
})

test('a wallet that is good for one call starts no more than three', async () => {
  const wallet = await createWallet(chains, 'Base', PRICE)
  const payments = await atOnce(30, () => wallet.sign(stack.url + PATH))
  const answers = await atOnce(30, (index) => send(payments[index], { email: `user-${index}@example.net` }))
  expect(countStatuses(answers)[200]).toBe(1)
  expect(countLookups()).toBeLessThanOrEqual(3)
})

test('a wallet that can pay gets all of a burst', async () => {
  const wallet = await createWallet(chains)
  const before = await wallet.getBalances()
  const payments = await atOnce(10, () => wallet.sign(stack.url + PATH))
  expect(countStatuses(await Promise.all(payments.map((payment) => send(payment))))).toEqual({ 200: 10 })
  expect(await wallet.getBalances()).toEqual(afterPaying(before, 10))
})
