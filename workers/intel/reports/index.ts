import * as z from 'zod'
import { failureSchema } from '../../../shared/http/envelope.ts'
import { defineOperation } from '../../../shared/http/operation.ts'
import { createReader } from '../../../shared/http/parameters.ts'
import type { Route } from '../../../shared/http/route.ts'
import { Refusal } from '../../../shared/platform/errors.ts'
import { toIso } from '../../../shared/platform/time.ts'
import type { Bound } from '../bindings.ts'
import { showMissing, showReport } from './page.ts'
import { deleteReport, findReport, listReports, MOST_REPORTS, saveReport } from './store.ts'

const linkShape = { report_id: z.string(), share_url: z.string() }
const link = (origin: string, id: string) => ({ report_id: id, share_url: `${origin}/v1/r/${id}` })

const shareRoute: Route<Bound> = defineOperation({
  path: '/v1/report/share',
  access: 'subscription',
  action: 'share',
  tag: 'reports',
  summary: 'Publishes a result as a printable page at an unguessable address.',
  description:
    "`summary` is any object, usually a check's `data`. Anyone with the link can read it until it is revoked.",
  input: z.object({
    report_type: z.string().trim().min(1).max(100),
    title: z.string().trim().max(200).nullish(),
    summary: z.record(z.string(), z.unknown()),
  }),
  output: z.object(linkShape),
  example: {
    report_type: 'ransomware-risk',
    title: 'Ransomware exposure of example.com',
    summary: { domain: 'example.com', on_victim_list: true, risk_level: 'CRITICAL' },
  },
  async run({ report_type, title, summary }, { env, principal, origin }) {
    const id = await saveReport(env, principal.accountId, { type: report_type, title: title || null, summary })
    if (!id)
      throw new Refusal('limit_reached', `An account may hold ${MOST_REPORTS} reports. Revoke one first.`, {
        status: 400,
      })
    return link(origin, id)
  },
})

// Listing and revoking need no subscription: someone whose plan has ended must still be able to take a page down.

const listRoute: Route<Bound> = defineOperation({
  path: '/v1/report/list',
  access: 'key',
  tag: 'reports',
  summary: "Lists the account's shared reports, newest first.",
  input: z.object({}),
  output: z.object({
    reports: z.array(
      z.object({ ...linkShape, report_type: z.string(), title: z.string().nullable(), created_at: z.string() }),
    ),
  }),
  example: {},
  async run(_, { env, principal, origin }) {
    const reports = (await listReports(env, principal.accountId)).map(({ id, type, title, createdAt }) => ({
      ...link(origin, id),
      report_type: type,
      title,
      created_at: toIso(createdAt),
    }))
    return { reports }
  },
})

const revokeRoute: Route<Bound> = defineOperation({
  path: '/v1/report/revoke',
  access: 'key',
  tag: 'reports',
  summary: 'Deletes a shared report. Its link stops working at once.',
  input: z.object({ report_id: z.string().trim().min(1).max(64) }),
  output: z.object({ report_id: z.string(), revoked: z.literal(true) }),
  example: { report_id: '0'.repeat(32) },
  failures: [404],
  async run({ report_id }, { env, principal }) {
    if (await deleteReport(env, principal.accountId, report_id)) return { report_id, revoked: true as const }
    throw new Refusal('not_found', 'report_id names no report of this account.')
  },
})

const readPath = createReader('param', z.object({ id: z.string() }))

const pageRoute: Route<Bound> = {
  methods: ['GET'],
  path: '/v1/r/:id',
  access: 'public',
  tag: 'reports',
  summary: 'Shows a shared report.',
  description: 'A revoked report and an unknown one give the same 404, which is a page too if `Accept` names HTML.',
  replies: { 200: { mediaType: 'text/html' }, 404: { schema: failureSchema }, 500: { schema: failureSchema } },
  async handle(c) {
    const report = await findReport(c.env, (await readPath(c)).id)
    if (report) return showReport(report)
    if (c.req.header('accept')?.includes('text/html')) return showMissing()
    throw new Refusal('not_found', 'There is no such report. It may have been revoked.')
  },
}

export const reportRoutes: Route<Bound>[] = [shareRoute, listRoute, revokeRoute, pageRoute]
