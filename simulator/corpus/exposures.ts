import { DAY, toDay } from '../../shared/platform/time.ts'
import { sha256Hex } from '../../shared/platform/vault.ts'
import { cast } from '../cast.ts'
import type { Seed } from '../seed.ts'

const daysAgo = (days: number) => toDay(Date.now() - days * DAY)
const seed = (kind: string, records: object[]): Seed => ({ kind, source: 'demo', records })

const { exposedEmail: email, exposedDomain: domain } = cast
const cookie = { email, session_type: 'cookie', seen_at: daysAgo(45) }

export const exposures: Seed[] = [
  seed('session', [
    { ...cookie, domain: 'console.aws.amazon.com', cookie_name: 'aws-creds' },
    { ...cookie, domain: 'slack.com', cookie_name: 'd' },
    { ...cookie, domain: 'okta.com', cookie_name: 'sid', expires_at: daysAgo(30) },
    {
      email,
      domain: 'github.com',
      session_type: 'credential',
      cookie_name: 'oauth_token',
      seen_at: daysAgo(10),
      agentic: true,
    },
  ]),
  seed('identity_link', [{ email, phones: [cast.swappedPhone], domains: ['pat.example'] }]),
  // The card is the test number that starts with a 4 and goes on with fifteen 1s.
  seed('card', [{ pan_hash: sha256Hex('4'.padEnd(16, '1')), bin: '411111', last4: '1111', first_seen: daysAgo(60) }]),
  seed('machine_credential', [
    { domain, type: 'aws_access_key', fingerprint: 'demo-1', preview: 'AKIA', seen_at: daysAgo(45) },
    { domain, type: 'openai_key', fingerprint: 'demo-2', preview: 'sk-proj-', seen_at: daysAgo(10) },
  ]),
  seed('victim', [{ domain, group: 'ExampleLocker', discovered: daysAgo(20) }]),
  seed('chatter', [{ cve_id: cast.exploitedCve, seen_at: '2021-12-09', reference: 'https://forum.example/t/1' }]),
]
