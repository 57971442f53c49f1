import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { beforeEach, expect, test } from 'vitest'
import { cast } from '../../simulator/cast.ts'
import type { Customer } from '../support/stack.ts'
import { useStack } from '../support/use-stack.ts'
import { useTerminal } from './terminal.ts'
import { useWire } from './wire.ts'

const stack = useStack({ seed: true })
const wire = useWire(stack)
let customer: Customer
beforeEach(async () => {
  customer = await stack.createCustomer()
})
const { cwd, redshank, json, write } = useTerminal(() => ({ REDSHANK_URL: wire.url, REDSHANK_API_KEY: customer.key }))

const audit = (...flags: string[]) => redshank('audit', 'staff.csv', ...flags)
const readReport = (): string[][] => parse(readFileSync(join(cwd, 'staff-audit.csv')), { bom: true })
const listWatches = async () => (await customer.post('/v1/watches/list')).data.watches
const writeStaff = (count: number) =>
  write('staff.csv', Array.from({ length: count }, (_, n) => `u${n}@example.org`).join('\n'))

test('nothing is spent without consent, over the limit, or where the report cannot be written', async () => {
  writeStaff(3)
  expect(await audit()).toMatchObject({ code: 64, stderr: expect.stringMatching(/\$1\.80.*Time: about.*--yes/s) })
  expect(await audit('-y', '--max-usd', '1.79')).toMatchObject({ code: 64, stderr: expect.stringContaining('over') })
  expect(await audit('-y', '-o', './staff.csv')).toMatchObject({ code: 64, stderr: expect.stringContaining('itself') })
  expect(await listWatches()).toEqual([])
})

test('the helpdesk gets each row, worst first, and a mended list pays only for who is new', async () => {
  const staff = `Name,Email,Password\nSam,${cast.cleanEmail},\nKim,kim,\n=1+1,Pat@Example.com,hunter2\n`
  write('staff.csv', staff)
  // The reply to the request that creates the watch is lost.
  wire.mishaps = [null, null, 'lose']
  expect(await audit('-y')).toMatchObject({ code: 1, stdout: expect.stringContaining('$1.20 charged') })
  expect(readReport()).toEqual([
    ['Name', 'Email', 'Password', 'Worst severity', 'What was found', 'What to do'],
    [
      "'=1+1",
      'Pat@Example.com',
      '',
      'CRITICAL',
      expect.stringMatching(/^An infostealer.*Dropbox/),
      expect.stringMatching(/^Take /),
    ],
    ['Kim', 'kim', '', 'NO VERDICT', expect.stringContaining('line 3'), expect.stringContaining('Correct the row')],
    ['Sam', cast.cleanEmail, '', 'CLEAN', '', ''],
  ])
  expect(wire.find('hunter2', 'Kim')).toEqual([])

  write('staff.csv', staff.replace(',kim,', ',kim@example.org,'))
  expect(await audit('-y')).toMatchObject({ code: 1, stderr: expect.stringContaining('at most $0.60') })
  expect([(await listWatches()).length, (await customer.charges()).length]).toEqual([1, 6])

  const { findings } = await json('findings')
  expect(findings.map(({ severity }: any) => severity)[0]).toBe('CRITICAL')
  await redshank('findings', 'dismiss', ...findings.map(({ finding_id }: any) => finding_id))
  expect(await audit()).toMatchObject({ code: 0, stdout: expect.stringContaining('1 DISMISSED, 2 CLEAN') })
  expect(await customer.charges()).toHaveLength(6)
})

test('a pause is explained and leaves nobody clean who was not checked, and the audit goes on after it', async () => {
  customer = await stack.createCustomer({ credits_usd: 0.1 })
  writeStaff(3)
  const flags = ['--checks', 'breach', '--max-usd', '0.3']
  expect(await audit(...flags, '-y')).toMatchObject({ code: 2, stderr: expect.stringContaining('run out of credit') })
  expect(readReport().map((row) => row[1])).toEqual(['Worst severity', 'NO VERDICT', 'NO VERDICT', 'CLEAN'])

  await stack.admin('credits/grant', { customer_id: customer.id, amount_usd: 1, reference: customer.id })
  expect((await audit(...flags)).code).toBe(0)
  expect(await customer.charges()).toHaveLength(3)
  expect((await audit(...flags, '--again', '-y')).code).toBe(0)
  expect(await customer.charges()).toHaveLength(6)
})

test('--retry pays only for the checks that had no verdict', async () => {
  writeStaff(2)
  stack.simulator.fail('hibp', '401')
  expect(await audit('-y')).toMatchObject({ code: 2, stderr: expect.stringContaining('--retry') })
  expect(readReport()[1]).toEqual([
    'u0@example.org',
    'NO VERDICT',
    expect.stringContaining('from breach'),
    expect.any(String),
  ])
  stack.simulator.reset()
  expect(await audit('--retry', '-y')).toMatchObject({ code: 0, stdout: expect.stringContaining('$1.20 charged') })
  expect(await customer.charges()).toHaveLength(4)
  expect((await customer.post('/v1/watches/list')).data.watches).toMatchObject([{ runs: 1, progress: { clean: 4 } }])
})

test('a list of over 5,000 is one watch, also if only its start had arrived, and can be changed and deleted', async () => {
  customer = await stack.createCustomer({ credits_usd: 0 })
  const start = { checks: ['breach'], subjects: ['u0@example.org'], every: 'once', label: 'audit of staff.csv' }
  const { watch_id } = (await customer.post('/v1/watches/create', start)).data
  writeStaff(5002)
  const { code, stderr } = await audit('--checks', 'breach', '--every', 'week', '--max-usd', '600', '-y')
  expect([code, stderr]).toEqual([2, expect.stringMatching(/\$500\.10.*\$2000\.80 a month/s)])
  expect(readReport()).toHaveLength(5003)
  expect(await json('watches')).toMatchObject({
    watches: [{ watch_id, subject_count: 5002, every: 'week', monthly_limit_usd: 600 }],
  })
  expect(await json('watches', 'update', watch_id, '--remove', 'u1@example.org')).toMatchObject({ subject_count: 5001 })
  await redshank('watches', 'delete', watch_id, '--yes')
  expect(await listWatches()).toEqual([])
})
