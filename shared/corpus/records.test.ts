import { expect, test } from 'vitest'
import { validate } from '../identifiers/validate.ts'
import { recordSchemas } from './records.ts'

const read = (kind: keyof typeof recordSchemas, record: unknown) => {
  const result = validate<any>(recordSchemas[kind], record)
  return result.ok ? result.value : result.reason
}

test.each([
  ['co.uk', 'public suffix'],
  ['github.io', 'public suffix'],
  ['www.github.com', 'shared host'],
  ['drive.google.com', 'shared host'],
  ['10.1.2.3', 'private'],
  ['::1', 'private'],
  ['8.8.8.8', 'resolver'],
  ['8.8.0.0/16', 'resolver'],
  ['2001:4860::/32', 'resolver'],
  ['https://1.1.1.1/', 'resolver'],
  ['login.live.com', 'vendor'],
  ['api.github.com', 'vendor'],
  ['https://www.google.com/', 'shared host'],
  ['104.18.2.3', 'CDN'],
  ['104.0.0.0/8', 'CDN'],
  ['d41d8cd98f00b204e9800998ecf8427e', 'empty file'],
  ['https://shop.example/login:pat:hunter2', 'login:password'],
  ['hxxps://shop[.]example:pat@example.com:hunter2', 'login:password'],
  ['shop.example/login|pat|hunter2', 'login:password'],
  ['https://shop.example/login pat:hunter2', 'login:password'],
  ['0.0.0.0/0', 'wider than /8'],
  ['2000::/3', 'wider than /16'],
  ['172.0.0.0/8', 'private'],
  ['192.168.4.0/24', 'private'],
  ['http://192.168.0.1/x', 'private'],
])('the guard refuses %s', (value, reason) => {
  expect(read('indicator', { value })).toMatch(new RegExp(`^value .*${reason}`))
})

test.each([
  'https://github.com/bad/x',
  'https://login.live.com/x',
  'bad.weebly.com',
  'olive.com',
  '8.8.9.0/24',
  'http://104.18.2.3/x',
  'bad.github.io',
  'bad.example',
  '198.51.100.0/24',
  '2001:db8::1',
])('the guard accepts %s', (value) => expect(read('indicator', { value }).value).toBe(value))

test.each(['2026-01-31', '2026-01-31 00:00:00 UTC', '2026-01-31T01:00:00+01:00', 1_769_817_600, '1769817600000'])(
  'the date %s',
  (first_seen) => expect(read('indicator', { value: 'a.example', first_seen }).first_seen).toBe(Date.UTC(2026, 0, 31)),
)

test('cells as exports write them', () => {
  const cells = { value: 'a.example', type: ' Domain', malware: '', threat_actor: null, confidence: '0.9' }
  expect(read('indicator', cells)).toEqual({ value: 'a.example', type: 'domain', confidence: 90 })
  expect(read('indicator', { ...cells, confidence: 101 })).toBe('confidence must be at most 100.')
  expect(read('indicator', { ...cells, last_seen: '01/02/2026' })).toMatch(/^last_seen must be a date/)
  expect(read('victim', { domain: 'a.example', group: 'x' })).toBe('discovered is required.')
})

test('a session keeps no password, cookie value or login', () => {
  const session = {
    email: 'pat@example.com',
    domain: '.Slack.com',
    session_type: 'Cookie',
    password: 'x',
    agentic: 'true',
  }
  expect(read('session', { ...session, cookie_name: 'sid=value' })).toEqual({
    email: 'pat@example.com',
    domain: 'slack.com',
    session_type: 'cookie',
    cookie_name: 'sid',
    agentic: true,
  })
  expect(read('session', { ...session, cookie_name: 'pat@example.com' }).cookie_name).toBe('')
})

test.each([
  [`sk-ant-${'Z9'.repeat(20)}`, 'sk-ant-'],
  ['Z9'.repeat(20), undefined],
  ['hunter2', undefined],
])('a whole credential sent as preview or fingerprint is not kept', (secret, preview) => {
  const record = read('machine_credential', { domain: 'a.example', type: 'key', fingerprint: secret, preview: secret })
  expect([record.preview, record.fingerprint]).toEqual([preview, expect.stringMatching(/^sha256:[0-9a-f]{16}$/)])
  expect(read('machine_credential', record)).toEqual(record)
})
