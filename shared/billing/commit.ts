import type { Env } from '../platform/env.ts'
import { pack } from '../platform/packing.ts'
import { toDay } from '../platform/time.ts'
import { getVault } from '../platform/vault.ts'
import { insertNotices } from '../webhooks/notices.ts'
import { ANSWER_LIFETIME } from './answers.ts'
import { getChargedAmount } from './cover.ts'
import type { Charge, Decisions } from './decide.ts'
import { insertCharges } from './ledger.ts'
import type { Call } from './till.ts'

/** Writes a batch's decisions in one transaction. */
export async function commitDecisions(env: Env<'ACCOUNTS'>, { charges, replayed, annulled }: Decisions): Promise<void> {
  const rows = charges.map(({ call, keyId, cover, price }) => ({
    id: call.requestId,
    accountId: call.accountId,
    keyId,
    check: call.check,
    cover,
    price,
  }))
  const statements = [
    ...(rows.length > 0 ? [insertCharges(env, rows)] : []),
    ...charges.flatMap((charge) => prepareAttachments(env, charge)),
    ...replayed.map((id) => env.ACCOUNTS.prepare('UPDATE answers SET replayed = 1 WHERE request_id = ?').bind(id)),
    ...annulled.flatMap((call) => prepareAnnulment(env, call)),
  ]
  if (statements.length > 0) await env.ACCOUNTS.batch(statements)
}

function prepareAttachments(
  env: Env<'ACCOUNTS'>,
  { call, cover, price, answer, finding }: Charge,
): D1PreparedStatement[] {
  const { requestId, accountId, idempotency } = call
  const statements: D1PreparedStatement[] = []
  if (answer && idempotency) {
    statements.push(
      env.ACCOUNTS.prepare(
        `INSERT OR REPLACE INTO answers (idempotency_hash, request_id, fingerprint, charged, body_sealed, expires_at)
         VALUES (?, ?, ?, ?, ?, ?)`,
      ).bind(
        idempotency.hash,
        requestId,
        idempotency.fingerprints[0],
        getChargedAmount(cover, price),
        pack(getVault(env), 'answer', answer),
        idempotency.isKept ? Number.MAX_SAFE_INTEGER : Date.now() + ANSWER_LIFETIME,
      ),
    )
  }
  if (finding) {
    const payload = { ...JSON.parse(finding), endpoint: call.check, request_id: requestId }
    statements.push(insertNotices(env, [{ id: requestId, accountId, type: 'finding', payload }]))
  }
  return statements
}

type Charged = Pick<Call, 'requestId' | 'accountId'>

/**
 * Gives back the charge for work that was accepted and then came to nothing. Doing so again changes nothing. The stored
 * answer goes too, so that a retry under the same idempotency key starts the work anew.
 */
export async function reverseCharge(env: Env<'ACCOUNTS'>, call: Charged): Promise<void> {
  await env.ACCOUNTS.batch([
    ...prepareReversal(env, call),
    env.ACCOUNTS.prepare('DELETE FROM answers WHERE request_id = ?').bind(call.requestId),
  ])
}

function prepareAnnulment(env: Env<'ACCOUNTS'>, call: Call): D1PreparedStatement[] {
  const unseen = 'NOT EXISTS (SELECT 1 FROM answers WHERE request_id = ?1 AND replayed)'
  return [
    ...prepareReversal(env, call, unseen),
    env.ACCOUNTS.prepare(`DELETE FROM notices WHERE id = ?1 AND ${unseen}`).bind(call.requestId),
    env.ACCOUNTS.prepare('DELETE FROM answers WHERE request_id = ? AND NOT replayed').bind(call.requestId),
  ]
}

/** Reverses a charge that has landed and meets `condition`, and bars one that has not landed. */
function prepareReversal(
  env: Env<'ACCOUNTS'>,
  { requestId, accountId }: Charged,
  condition = 'true',
): D1PreparedStatement[] {
  const now = Date.now()
  // What has gone to a card, or was owed and is already repaid, comes back as credit.
  const unowed = `iif(cover = 'owed', min(price, owed), 0)`
  const credit = `iif(cover IN ('credits', 'owed') OR (cover = 'card' AND event <> 'cancelled'), price, 0) - ${unowed}`
  return [
    env.ACCOUNTS.prepare(
      `INSERT INTO ledger (id, account_id, kind, day, created_at) VALUES (?, ?, 'void', ?, ?) ON CONFLICT (id) DO NOTHING`,
    ).bind(requestId, accountId, toDay(now), now),
    env.ACCOUNTS.prepare(
      `UPDATE ledger SET event = 'cancelled' WHERE id = ?1 AND event = 'pending' AND ${condition}`,
    ).bind(requestId),
    env.ACCOUNTS.prepare(
      `INSERT INTO ledger (id, account_id, key_id, kind, check_name, cover, price, delta, owed_delta, calls, day, event, created_at)
       SELECT 'reversal:' || ?1, account_id, key_id, 'reversal', check_name, cover, price, ${credit}, -${unowed}, -calls, day,
         iif(event = 'cancelled', NULL, 'pending'), ?2
       FROM ledger JOIN accounts ON accounts.id = account_id WHERE ledger.id = ?1 AND kind = 'charge' AND ${condition}
       ON CONFLICT (id) DO NOTHING`,
    ).bind(requestId, now),
  ]
}
