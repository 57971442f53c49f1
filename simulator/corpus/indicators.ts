import { sha256Hex } from '../../shared/platform/vault.ts'
import { cast } from '../cast.ts'
import type { Seed } from '../seed.ts'

const campaign = { malware: cast.malware, threat_actor: cast.actor, confidence: 90 }

export const indicators: Seed = {
  kind: 'indicator',
  source: 'demo',
  records: [
    { value: cast.badDomain, ...campaign },
    { value: cast.badUrl, ...campaign },
    { value: cast.badIp, ...campaign },
    { value: sha256Hex(cast.malware), malware: cast.malware, confidence: 100 },
    { value: 'example-login.example', confidence: 70 },
    { value: `https://files.${cast.exposedDomain}/invoice.exe`, malware: 'ExampleLoader' },
    { value: '2001:db8:bad::/48', confidence: 80 },
  ],
}
