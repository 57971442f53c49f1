import * as z from 'zod'
import { describeReplies, succeed } from '../../shared/http/envelope.ts'
import { createReader } from '../../shared/http/parameters.ts'
import type { Route } from '../../shared/http/route.ts'
import { Refusal } from '../../shared/platform/errors.ts'
import { RESULT_DAYS, readScan } from '../../shared/scans/jobs.ts'
import { scanResultSchema } from '../../shared/scans/scan.ts'
import type { Bound } from './bindings.ts'

const readPath = createReader('param', z.object({ analysis_id: z.string() }))

export const resultRoutes: Route<Bound>[] = [
  {
    methods: ['GET', 'POST'],
    path: '/v1/result/:analysis_id',
    access: 'public',
    tag: 'scans',
    summary: 'Reads the state and the verdict of a URL or file scan.',
    description: `Free, and needs no key: whoever holds the id can read the result, for ${RESULT_DAYS} days.`,
    replies: describeReplies(scanResultSchema, [404]),
    async handle(c) {
      // A page that called the open link check polls here.
      c.set('replyHeaders', { 'access-control-allow-origin': '*' })
      const result = await readScan(c.env, (await readPath(c)).analysis_id)
      if (!result)
        throw new Refusal('not_found', `analysis_id names no scan. Results are kept for ${RESULT_DAYS} days.`)
      return succeed(result)
    },
  },
]
