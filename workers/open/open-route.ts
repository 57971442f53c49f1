import { getSecondsToReset } from '../../shared/calls/daily-cap.ts'
import type { Check, CheckWith } from '../../shared/checks/check.ts'
import {
  createCheckContext,
  getDataSchema,
  getDeadlineMs,
  getFailures,
  runCheck,
} from '../../shared/checks/run-check.ts'
import { admit, getKeyText } from '../../shared/http/auth.ts'
import { readJson } from '../../shared/http/body.ts'
import { getCallOptions, openCallHeaders, readOpenCallHeaders } from '../../shared/http/call-headers.ts'
import { describeReplies, succeed } from '../../shared/http/envelope.ts'
import type { RequestContext, Route } from '../../shared/http/route.ts'
import { parseInput } from '../../shared/identifiers/validate.ts'
import { Refusal } from '../../shared/platform/errors.ts'
import { ACCOUNT_CAP, getMeter, type Meter, toRateLimitHeaders } from './allowance.ts'
import type { Bound } from './bindings.ts'

/** Serves a check free of charge, under a daily cap. */
export function openRoute(check: CheckWith<Bound>): Route<Bound> {
  return {
    methods: ['POST'],
    path: `/v1/${check.name}`,
    access: 'optional-key',
    tag: 'open',
    summary: check.summary,
    description: `${check.description} Free, under a daily cap per source address; a key raises the cap.`,
    body: { schema: check.input, example: check.example },
    headers: openCallHeaders,
    get replies() {
      return describeReplies(getDataSchema(check), [400, 401, 403, 429, ...getFailures(check)])
    },
    handle: (c) => serve(c, check),
  }
}

async function serve(c: RequestContext<Bound>, check: CheckWith<Bound>): Promise<Response> {
  const accountId = getKeyText(c) ? (await admit(c, { check: check.name })).accountId : null
  const meter = getMeter(c.env, c.req.raw.headers, accountId)
  const { input, headers } = await readRequest(c, check, meter)

  const allowance = await meter.cap.take(meter.limit)
  c.set('replyHeaders', toRateLimitHeaders(allowance))
  if (!allowance.granted) {
    const advice = accountId ? 'The metered routes have no cap.' : `An API key raises it to ${ACCOUNT_CAP}.`
    throw new Refusal(
      'rate_limited',
      `The cap of ${meter.limit} open calls a day is used up until midnight UTC. ${advice}`,
      {
        retryAfter: getSecondsToReset(allowance),
      },
    )
  }

  const context = createCheckContext<Bound>(c.env, getDeadlineMs(check), {
    party: meter.party,
    accountId,
    unpaid: true,
    // Cache-Control is not among these headers: a caller who pays nothing may not make us ask a provider again.
    ...getCallOptions(c, headers),
  })
  return succeed((await runCheck(check, input, context)).data)
}

/** A refused body uses no unit. */
async function readRequest(c: RequestContext<Bound>, check: Check, { cap, limit }: Meter) {
  try {
    return { input: parseInput(check.input, await readJson(c.req.raw)), headers: await readOpenCallHeaders(c) }
  } catch (error) {
    c.set('replyHeaders', toRateLimitHeaders(await cap.peek(limit)))
    throw error
  }
}
