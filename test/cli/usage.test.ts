import { expect, test } from 'vitest'
import { useTerminal } from './terminal.ts'

const { redshank, write } = useTerminal()
const run = (line: string) => redshank(...line.split(' '))

test.each([
  ['import list --source --dry-run', '--source needs a value'],
  ['scan . --encoding klingon', 'Encoding Standard'],
  ['scan', 'missing required argument'],
  ['scan --staged --history', 'cannot be used with'],
  ['scan . --min-confidence medium', 'low, high'],
  ['keys', 'Usage: redshank keys'],
  ['accounts close', 'The action must be one of'],
  ['demo --port eighty', '--port must be a number'],
  // These are understood, and get as far as looking for the service.
  ['accounts --credits 5 --state none CREATE lee@corp.example', 'No service has run'],
  ['feeds --state none', 'No service has run'],
])('redshank %s ends with 64', async (line, message) => {
  expect(await run(line)).toEqual({ code: 64, stdout: '', stderr: expect.stringContaining(message) })
})

test.each([
  ['help demo', '--pay'],
  ['accounts grant -h', '--reference'],
  ['version', '.'],
])('redshank %s answers', async (line, text) => {
  expect(await run(line)).toEqual({ code: 0, stdout: expect.stringContaining(text), stderr: '' })
})

test('--encoding reaches the importer, and a choice may be in any case', async () => {
  write('list', Buffer.from('value,malware\na.example,\xd2\xf0\xee\xff\xed\n', 'latin1'))
  const { stdout } = await run('import list --dry-run --json --encoding=cp1251 --kind Indicator')
  expect(JSON.parse(stdout).malware).toBe('Троян')
})
