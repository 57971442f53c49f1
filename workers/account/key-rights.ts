import * as z from 'zod'
import { deriveRights, findExcess, type Rights } from '../../shared/accounts/rights.ts'
import { getDeployment } from '../../shared/http/deployment.ts'
import type { Env } from '../../shared/platform/env.ts'
import { Refusal } from '../../shared/platform/errors.ts'
import { toUsd, usd } from '../../shared/platform/money.ts'
import { parseTimestamp, toIso } from '../../shared/platform/time.ts'

/** The one billed route that is not in the catalogue. */
const TAP_VERIFY = 'tap-verify'

const futureTime = z.string().transform((text, context) => {
  const time = parseTimestamp(text)
  if (time !== null && time > Date.now()) return time
  const message = time === null ? 'must be a date or time such as 2030-01-31T09:30:00Z' : 'must be in the future'
  context.addIssue({ code: 'custom', message })
  return z.NEVER
})

export const askedRightsSchema = z.object({
  checks: z.array(z.string().max(64)).max(100).nullish().describe('The only checks that it may run, on any surface.'),
  monthly_limit_usd: z
    .number()
    .min(0)
    .max(1e9)
    .nullish()
    .describe('The most that its verdicts may list at in a UTC month, whatever covers them.'),
  expires_at: futureTime.nullish().describe('Without a zone it is UTC, and a date means its start.'),
  feeds: z.boolean().nullish().describe('It may read TAXII, MISP and the lists.'),
  manage: z.boolean().nullish().describe('It may use the routes for keys, payments, usage, webhooks and reports.'),
})

export const rightsSchema = z.object({
  checks: z.array(z.string()).nullable(),
  monthly_limit_usd: z.number().nullable(),
  expires_at: z.string().nullable(),
  feeds: z.boolean(),
  manage: z.boolean(),
})

const FIELDS: Record<keyof Rights, keyof z.infer<typeof rightsSchema>> = {
  checks: 'checks',
  monthlyLimit: 'monthly_limit_usd',
  expiresAt: 'expires_at',
  feeds: 'feeds',
  manage: 'manage',
}

/** The rights of a new key, which are never more than those of the key that makes it. */
export async function grantRights(
  env: Env<'METERED'>,
  { checks, monthly_limit_usd: limit, expires_at, feeds, manage }: z.output<typeof askedRightsSchema>,
  maker: Rights,
): Promise<Rights> {
  if (checks?.length) await requireKnown(env, checks)
  const asked = {
    checks: checks ? [...new Set(checks)] : undefined,
    monthlyLimit: typeof limit === 'number' ? usd(limit) : undefined,
    expiresAt: expires_at ?? undefined,
    feeds: feeds ?? undefined,
    manage: manage ?? undefined,
  }
  const rights = deriveRights(asked, maker)
  const excess = findExcess(rights, maker)
  if (excess) throw new Refusal('forbidden', `${FIELDS[excess]} would give the new key more than this key has.`)
  return rights
}

/** A mistyped name would make a key that silently lacks the check that it was meant for. */
async function requireKnown(env: Env<'METERED'>, checks: string[]): Promise<void> {
  const known = [...(await getDeployment(env)).checks.map(({ name }) => name), TAP_VERIFY]
  const at = checks.findIndex((name) => !known.includes(name))
  if (at >= 0) throw new Refusal('invalid_request', `checks[${at}] names no check. /v1/checks lists them.`)
}

export function viewRights({ checks, monthlyLimit, expiresAt, feeds, manage }: Rights): z.infer<typeof rightsSchema> {
  return {
    checks,
    monthly_limit_usd: monthlyLimit === null ? null : toUsd(monthlyLimit),
    expires_at: expiresAt === null ? null : toIso(expiresAt),
    feeds,
    manage,
  }
}
