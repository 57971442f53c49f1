import { Buffer } from 'node:buffer'
import { parseKey } from '../../shared/accounts/keys.ts'
import { plans } from '../../shared/accounts/plans.ts'
import { authenticate, invalidKey } from '../../shared/http/auth.ts'
import type { RequestContext } from '../../shared/http/route.ts'
import { Refusal } from '../../shared/platform/errors.ts'

/** Admits a key on a plan that includes the feeds, in any of the forms in which TAXII and MISP clients send one. */
export async function admitSubscriber(c: RequestContext): Promise<void> {
  const sent = c.req.header('x-rs-api-key') || c.req.header('x-misp-auth') || c.req.header('authorization')
  if (!sent) throw new Refusal('invalid_key', 'The API key is missing. Send it in Authorization, or in X-RS-API-KEY.')
  const key = getCandidates(sent).map(parseKey).find(Boolean)
  if (!key) throw invalidKey()
  const caller = await authenticate(c.env, key)
  if (!plans[caller.plan].intelAccess)
    throw new Refusal('forbidden', 'The feeds need a threat-intelligence subscription.')
}

/** Under Basic (RFC 7617) the key may be the password or the user name. */
function getCandidates(header: string): string[] {
  const basic = /^basic\s+(.+)$/i.exec(header)?.[1]
  if (basic) return Buffer.from(basic, 'base64').toString().split(':').reverse()
  return [header.replace(/^(bearer|token)\s+/i, '')]
}
