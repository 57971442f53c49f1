import type { Access } from '../../shared/http/route.ts'
import type { Operation } from './document.ts'

const header = (name: string, description: string) => ({ type: 'apiKey', in: 'header', name, description })

export const securitySchemes: Record<string, object> = {
  ApiKey: header('X-RS-API-KEY', 'Your API key. Every keyed route takes this header.'),
  BearerKey: { type: 'http', scheme: 'bearer', description: 'Your API key, except on the two agent-security checks.' },
  AgentKey: header('X-API-Key', 'Your API key, on the two agent-security checks only.'),
  AdminToken: { type: 'http', scheme: 'bearer', description: "The operator's `ADMIN_TOKEN`." },
  Payment: header('PAYMENT-SIGNATURE', 'An x402 payment that answers the 402 challenge. Under v1 it is `X-PAYMENT`.'),
}

interface AccessRule {
  label: string
  security: Operation['security']
  /** For a curl example. */
  header?: string
}

const keyed = { security: [{ ApiKey: [] }, { BearerKey: [] }], header: 'X-RS-API-KEY: $REDSHANK_API_KEY' } as Omit<
  AccessRule,
  'label'
>

export const accessRules: Record<Access, AccessRule> = {
  public: { label: 'No key', security: [] },
  'optional-key': { label: 'Key optional', security: [{}, ...keyed.security] },
  key: { label: 'API key', ...keyed },
  'agent-key': { ...keyed, label: 'API key, not as a bearer token', security: [{ ApiKey: [] }, { AgentKey: [] }] },
  subscription: { label: 'Subscription', ...keyed },
  admin: { label: 'Admin token', security: [{ AdminToken: [] }], header: 'Authorization: Bearer $ADMIN_TOKEN' },
  x402: { label: 'x402 payment', security: [{ Payment: [] }, {}] },
}
