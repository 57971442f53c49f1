// What the routes for watches and findings share.
import * as z from 'zod'
import { authorise, type Principal } from '../../shared/calls/principal.ts'
import type { BodyLimit } from '../../shared/http/body.ts'
import { Refusal } from '../../shared/platform/errors.ts'
import { MOST_SUBJECTS, MOST_WATCHES, type WatchRefusal } from '../../shared/watches/watch.ts'

export const asCustomer = { access: 'key', tag: 'watches', failures: [404] as number[] } as const
export const SUBJECTS_BODY: BodyLimit = { bytes: 4 * 2 ** 20 }
export const EXAMPLE_ID = 'wch_0123456789abcdef'

export const watchIdField = z.string().max(64)

/** A watch spends as the key that last started or changed it, so that key must be allowed its checks. */
export function answerFor(principal: Principal, checks: string[]): string {
  for (const check of checks) authorise(principal, { check })
  return principal.keyHash
}

const REFUSALS: Record<WatchRefusal, () => Refusal> = {
  not_found: () => new Refusal('not_found', 'watch_id names no watch of this account.'),
  too_many_subjects: () =>
    new Refusal(
      'invalid_request',
      `An account may watch at most ${MOST_SUBJECTS} subjects. Delete a watch, or remove some.`,
    ),
  too_many_watches: () =>
    new Refusal('invalid_request', `An account may have at most ${MOST_WATCHES} watches. Delete one first.`),
  conflict: () => new Refusal('conflict', 'Idempotency-Key was already used for another request.', { status: 400 }),
  unchecked_subjects: () =>
    new Refusal('invalid_request', 'checks would leave some subjects with no check of their kind. Remove those too.'),
}

export function orRefuse<T extends object | true>(answer: T | WatchRefusal): T {
  if (typeof answer === 'string') throw REFUSALS[answer]()
  return answer
}
