import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { randomHex } from '../../shared/platform/vault.ts'
import { useStack } from '../support/use-stack.ts'
import { subscribe } from './feed-client.ts'
import { createLeakyImports } from './leaky-imports.ts'

const stack = useStack()
const { secrets, imports, url, email, domain } = createLeakyImports()

test('secrets in imported texts are not stored, logged or served', async () => {
  const poll = await (await subscribe(stack)).follow()
  const replies = []
  for (const request of imports) replies.push(await stack.admin('corpus/import', request))
  expect(replies.flatMap(({ rejected }) => rejected)).toMatchObject([{ reason: expect.stringContaining('login') }])

  const customer = await stack.createCustomer()
  const answers = [
    (await customer.check('session-risk', { email })).data,
    (await customer.check('nhi-exposure', { domain })).data,
  ]
  expect(answers).toMatchObject([{ outcome: 'flagged' }, { outcome: 'flagged' }])
  const published = await poll()
  expect(JSON.stringify(published)).toContain('password=redacted')

  const files = (await readdir(stack.stateDir, { recursive: true })).filter((file) => /\.sqlite(-wal)?$/.test(file))
  const stored = (await Promise.all(files.map((file) => readFile(join(stack.stateDir, file), 'latin1')))).join()
  expect(stored).toContain('password=redacted')
  const everything = stored + JSON.stringify([replies, answers, published, stack.logs])
  expect(secrets.filter((secret) => everything.includes(secret))).toEqual([])
})

test('a reduced URL is found and erased as it was given, and a token keeps it apart from others', async () => {
  const [listed, other] = [0, 1].map(() => `https://files.example/get?token=${randomHex(16)}`)
  await stack.admin('corpus/import', { kind: 'indicator', source: 'own', records: [{ value: listed }] })
  const customer = await stack.createCustomer()
  const { data } = await customer.check('bulk-ioc', { iocs: [url, listed, other] })
  expect(data.results.map(({ matched }: any) => matched)).toEqual([true, true, false])
  expect(await stack.admin('corpus/erase', { indicator: url })).toEqual({ erased: 1 })
})
