import { randomHex } from '../../shared/platform/vault.ts'

/** Imports with a secret in each text that is stored in clear. */
export function createLeakyImports() {
  const [password, short, token] = [`hunter${randomHex(3)}`, `pw${randomHex(3)}`, randomHex(20)]
  const jwt = ['{"alg":"HS256"}', '{"sub":"robin"}', token].map((part) => btoa(part).replaceAll('=', '')).join('.')
  const [email, domain] = ['robin@leaky.example', 'leaky.example']
  const url = `https://panel.example/in?user=robin&password=${password}`
  const reference = `https://robin:${password}@forum.example/t/1?api_key=${token}`
  const cookies = [`robin:${password}`, `sid\t${token}`, jwt, 'sid']
  const records = {
    session: cookies.map((cookie_name) => ({ email, domain: 'slack.com', session_type: 'cookie', cookie_name })),
    machine_credential: [{ domain, type: 'database_password', fingerprint: 'one', preview: short }],
    indicator: [
      { value: url },
      { value: 'referenced.example', reference },
      { value: `https://shop.example/login:robin:${password}` },
    ],
    chatter: [{ cve_id: 'CVE-2099-4321', seen_at: '2026-01-01', reference }],
  }
  const source = `https://lists.example/dump?token=${token}`
  const imports = Object.entries(records).map(([kind, records]) => ({ kind, source, records }))
  return { secrets: [password, short, token, jwt], imports, url, email, domain }
}
