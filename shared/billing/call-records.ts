import { getMoment, IS_LIVE, MONTH_SPENT } from '../accounts/keys.ts'
import type { PlanName } from '../accounts/plans.ts'
import type { Env } from '../platform/env.ts'
import { unpack } from '../platform/packing.ts'
import { getVault } from '../platform/vault.ts'
import type { Cover } from './cover.ts'
import type { CallRecords } from './decide.ts'
import type { Call } from './till.ts'

type Row = [
  keyId: string | null,
  isLive: number,
  limitLeft: number | null,
  plan: PlanName | null,
  planCallsUsed: number,
  freeCalls: number,
  balance: number,
  owed: number,
  cardOnFile: number,
  wantsNotices: number,
  recordedCover: Cover | null,
  recordedPrice: number | null,
  answerRequestId: string | null,
  fingerprint: string,
  charged: number,
  bodySealed: string,
]

/** Reads, in one query, all that `decide` needs to know about each call. */
export async function readCallRecords(env: Env<'ACCOUNTS'>, calls: Call[]): Promise<CallRecords[]> {
  const asked = calls.map((call) => [call.keyHash, call.requestId, call.idempotency?.hash])
  const rows = await env.ACCOUNTS.prepare(
    `SELECT api_keys.id, ${IS_LIVE}, monthly_limit - ${MONTH_SPENT},
       plan, month_plan_calls * (month = ?2), free_calls, balance, owed,
       card_on_file, wants_notices, ledger.cover, ledger.price, answers.request_id, fingerprint, charged, body_sealed
     FROM json_each(?3) AS asked
     LEFT JOIN api_keys ON hash = asked.value->>0
     LEFT JOIN accounts ON accounts.id = api_keys.account_id
     LEFT JOIN ledger ON ledger.id = asked.value->>1
     LEFT JOIN answers ON idempotency_hash = asked.value->>2 AND answers.expires_at > ?1
     ORDER BY asked.key`,
  )
    .bind(...getMoment(), JSON.stringify(asked))
    .raw<Row>()

  return rows.map(([keyId, isLive, limitLeft, ...rest]) => {
    const [plan, planCallsUsed, freeCalls, balance, owed, card, notices, ...history] = rest
    const [cover, price, requestId, fingerprint, charged, body] = history
    const flags = { cardOnFile: card === 1, wantsNotices: notices === 1 }
    return {
      key: keyId ? { id: keyId, isLive: isLive === 1, limitLeft } : null,
      account: plan && { plan, planCallsUsed, freeCalls, balance, owed, ...flags },
      recorded: price === null ? null : { cover, price },
      answer: requestId ? { requestId, fingerprint, charged, data: unpack(getVault(env), 'answer', body) } : null,
    }
  })
}
