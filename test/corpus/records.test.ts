import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { walkExposures } from '../../shared/corpus/arrivals.ts'
import { eraseEmail, eraseSource } from '../../shared/corpus/erase.ts'
import { importRecords } from '../../shared/corpus/import.ts'
import { matchIndicator } from '../../shared/corpus/indicators/match.ts'
import { countUnder } from '../../shared/corpus/kinds/by-domain.ts'
import { findCard, summariseBin } from '../../shared/corpus/kinds/cards.ts'
import { findChatter } from '../../shared/corpus/kinds/chatter.ts'
import { findIdentityLinks } from '../../shared/corpus/kinds/identity-links.ts'
import { findMachineCredentials } from '../../shared/corpus/kinds/machine-credentials.ts'
import { findSessions } from '../../shared/corpus/kinds/sessions.ts'
import { findVictims } from '../../shared/corpus/kinds/victims.ts'
import type { Env } from '../../shared/platform/env.ts'
import { randomHex } from '../../shared/platform/vault.ts'
import { useStack } from '../support/use-stack.ts'
import { connect } from './direct.ts'

// The tests in this file run in order, on one corpus.
const stack = useStack()

const [email, phone, panHash, secret] = ['robin@mail.example.com', '+12025550177', randomHex(32), randomHex(20)]
const cookie = { email, domain: 'slack.com', session_type: 'cookie', password: secret }
const batches = {
  session: [
    { ...cookie, cookie_name: `d=${secret}`, seen_at: '2026-01-01', expires_at: 0 },
    { ...cookie, cookie_name: 'expired', seen_at: '2020-01-01', expires_at: '2020-02-01' },
    { ...cookie, cookie_name: 'agent', seen_at: '2026-03-01', agentic: true },
  ],
  identity_link: [{ email, phones: [phone], domains: ['robin.example'] }],
  card: [{ pan_hash: panHash, bin: '41111122', last4: '0042', first_seen: '2026-02-01' }],
  indicator: [{ value: email }, { value: phone }],
  machine_credential: [{ domain: 'ci.example.com', type: 'npm_token', fingerprint: secret, preview: secret }],
  victim: [{ domain: 'example.com', group: 'Locker', discovered: '2026-02-01' }],
  chatter: [{ cve_id: 'cve-2021-44228', seen_at: '2021-12-09' }],
}

const importAll = async () => {
  for (const [kind, records] of Object.entries(batches))
    await stack.admin('corpus/import', { kind, source: 'dump', records })
}

const readPersonal = (env: Env): Promise<any[]> =>
  Promise.all([
    findSessions(env, email),
    findIdentityLinks(env, email),
    findCard(env, panHash),
    matchIndicator(env, { type: 'email', value: email }),
  ])

const readRest = (env: Env): Promise<any[]> =>
  Promise.all([
    findSessions(env, email, { agenticOnly: true }),
    countUnder(env, 'sessions', ['ample.com', 'example.com']),
    countUnder(env, 'sessions', ['example.com'], 'liveAt', Date.now()),
    countUnder(env, 'sessions', ['example.com'], 'before', Date.UTC(2026, 1)),
    summariseBin(env, '411111'),
    findMachineCredentials(env, ['ample.com', 'example.com'], [['npm_token']]),
    findVictims(env, ['example.org', 'shop.example.com']),
    findChatter(env, 'CVE-2021-44228'),
  ])

const readValues = async (env: Env) => [...(await readPersonal(env)), ...(await readRest(env))].map((one) => one.value)

test('a bad request is refused, and an import with no good record loads nothing', async () => {
  const refusal = async (route: string, body: object) => (await stack.postAsAdmin(`corpus/${route}`, body)).body.error
  expect(await refusal('import', { kind: 'password', source: 's', records: [] })).toMatch(/^kind must be one of/)
  expect(await refusal('import', { kind: 'card', source: 's', records: Array(5001).fill({}) })).toContain('5000')
  expect(await refusal('erase', {})).toContain('exactly one')
  expect(await refusal('erase', { email, source: 's' })).toContain('exactly one')
  expect((await stack.post('/v1/admin/corpus/erase', { source: 's' })).status).toBe(401)

  await stack.admin('corpus/import', { kind: 'session', source: 'dump', records: [{}] })
  expect((await readPersonal((await connect(stack)).env)).map((one) => one.status)).toEqual(Array(4).fill('not_loaded'))
})

test('a bad record is rejected by index, without its value, and stops nothing', async () => {
  const records = [null, { ...batches.card[0], pan_hash: '4'.padEnd(16, '1') }, ...batches.card]
  expect(await stack.admin('corpus/import', { kind: 'card', source: 'dump', records })).toEqual({
    imported: 1,
    rejected: [
      { index: 0, reason: 'The record must be an object.' },
      { index: 1, reason: 'pan_hash must be a SHA-256 digest of 64 hex digits.' },
    ],
  })
})

test('each kind is found by index, and importing again changes nothing', async () => {
  const { env, findScans } = await connect(stack)
  await importAll()
  const values = await readValues(env)
  expect(values).toMatchObject([
    [{ cookieName: 'd', domain: 'slack.com', source: 'dump' }, { cookieName: 'agent' }],
    { phones: [phone], domains: ['robin.example'], sources: ['dump'] },
    { last4: '0042', firstSeen: '2026-02-01T00:00:00.000Z' },
    { value: email },
    [{ cookieName: 'agent' }],
    [0, 3],
    [2],
    [2],
    { count: 1, lastSeen: '2026-02-01T00:00:00.000Z' },
    [{ asked: 'example.com', domain: 'ci.example.com', preview: null }],
    [{ asked: 'shop.example.com', group: 'Locker' }],
    [{ source: 'dump', reference: null }],
  ])
  const walk = await walkExposures(env, 'sessions', 0, 10)
  expect(walk.items.map((item) => item.domain)).toEqual(Array(2).fill('mail.example.com'))

  await importAll()
  expect(await readValues(env)).toEqual(values)
  await stack.admin('corpus/import', { kind: 'session', source: 'repost', records: batches.session })
  expect((await walkExposures(env, 'sessions', walk.cursor, 10)).items).toEqual([])
  await Promise.all([eraseEmail(env, 'nobody@example.org'), eraseSource(env, 'repost')])
  expect(await findScans()).toEqual([])
})

test('no file or log holds anything personal in plain text', async () => {
  const entries = await readdir(stack.stateDir, { recursive: true, withFileTypes: true })
  const files = entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name))
  const stored = [...(await Promise.all(files.map((file) => readFile(file, 'latin1')))), ...stack.logs].join('\n')
  expect(stored.includes('npm_token')).toBe(true)
  expect([email, phone.slice(1), panHash, secret, 'robin.example'].filter((text) => stored.includes(text))).toEqual([])
})

test('a lost key reads as unknown, an earlier key still works, and importing again retires it', async () => {
  const { env, findScans } = await connect(stack)
  const before = await readValues(env)
  const lost = { ...env, DATA_KEY: randomHex(32) }
  const rotated = { ...lost, DATA_KEY_PREVIOUS: env.DATA_KEY }
  expect(await readPersonal(lost)).toMatchObject(Array(4).fill({ ok: false, status: 'failed', permanent: true }))
  expect(await readValues(rotated)).toEqual(before)

  for (const [kind, records] of Object.entries(batches))
    await importRecords(rotated, kind as any, records, { source: 'dump' })
  expect(await readValues(lost)).toEqual(before)
  expect((await readPersonal(lost)).map((one) => one.status)).toEqual(Array(4).fill('ok'))
  expect(await findScans()).toEqual([])
  await stack.restart({ DATA_KEY: randomHex(32), DATA_KEY_PREVIOUS: lost.DATA_KEY })
})

test('erasing an email removes its records, under an earlier key too; erasing the source unloads the parts', async () => {
  const { env } = await connect(stack)
  // Without a record of someone else, the parts would be empty and could affirm no miss.
  for (const kind of ['session', 'identity_link', 'indicator'] as const) {
    const other = 'kim@example.org'
    const records = [{ ...batches[kind][0], email: other, value: other }]
    await stack.admin('corpus/import', { kind, source: 'other', records })
  }
  expect(await stack.admin('corpus/erase', { email: email.toUpperCase() })).toEqual({ erased: 6 })
  expect((await readPersonal(env)).map((one) => one.value)).toMatchObject([[], { phones: [] }, { last4: '0042' }, null])

  await stack.admin('corpus/erase', { source: 'other' })
  expect(await stack.admin('corpus/erase', { source: 'dump' })).toEqual({ erased: 5 })
  expect((await readRest(env)).map((one) => one.status)).toEqual(Array(8).fill('not_loaded'))
  expect(await stack.query('CORPUS', 'SELECT 1 FROM indicators UNION SELECT 1 FROM cards')).toEqual([])
})
