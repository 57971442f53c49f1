// From the operator's file, through the command line, to a customer's verdict.
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { ROOT } from '../../cli/runtime/workers.ts'
import { fakeSecret } from '../../simulator/fake-secrets.ts'
import { demoBranding, otherBranding, renderParcelKit } from '../../simulator/kits.ts'
import { findTraces } from '../support/helpers.ts'
import { run } from '../support/shell.ts'
import { useStack } from '../support/use-stack.ts'

const stack = useStack()
const ask = async (name: string, body: object) => (await stack.createCustomer()).check(name, body)

async function importFile(name: string, text: string, ...flags: string[]) {
  const folder = await mkdtemp(join(tmpdir(), 'redshank-import-'))
  onTestFinished(() => rm(folder, { recursive: true }))
  await writeFile(join(folder, name), text)
  const args = [join(ROOT, 'bin/redshank.js'), 'import', name, '--url', stack.url, '--strict', ...flags]
  await run(folder, process.execPath, args, { ADMIN_TOKEN: stack.getSettings().ADMIN_TOKEN })
}

test('a kit', async () => {
  const rebranded = { html: renderParcelKit(otherBranding) }
  const { fingerprint_id, verdict } = (await ask('scamkit-fingerprint', rebranded)).data
  expect(verdict).toBe('unknown')

  await importFile('parcel.html', renderParcelKit(demoBranding), '--family', 'Heron')
  const known = { verdict: 'known_kit', kit_family: 'Heron' }
  expect((await ask('scamkit-fingerprint', rebranded)).data).toMatchObject(known)
  expect((await ask('scamkit-match', { fingerprint_id })).data).toMatchObject(known)
  expect((await ask('campaign-scan', { fingerprint_ids: [fingerprint_id] })).data.kit_families).toEqual(['Heron'])
})

test('a ransomware victim', async () => {
  const subject = { domain: 'heron.example' }
  expect((await ask('ransomware-risk', subject)).status).toBe(500)

  await importFile('victims.csv', 'Domain;Group;Discovered\r\nwww.Heron.example;ExampleLocker;2020-03-04\r\n')
  expect((await ask('ransomware-risk', subject)).data).toMatchObject({
    on_victim_list: true,
    victim_groups: ['ExampleLocker'],
    risk_level: 'HIGH',
  })
})

test('a machine credential, of which only a fingerprint is kept', async () => {
  const subject = { domain: 'heron.example' }
  const secret = fakeSecret('openai_key')
  expect((await ask('nhi-exposure', subject)).status).toBe(500)

  await importFile('keys.csv', `domain,secret\nci.heron.example,${secret}\n`, '--kind', 'machine_credential')
  expect((await ask('nhi-exposure', subject)).data.findings).toMatchObject([{ type: 'openai_key' }])
  expect((await ask('llm-credential-exposure', subject)).data.providers_affected).toEqual(['openai'])
  expect(await findTraces(stack, [secret])).toEqual([])
})
