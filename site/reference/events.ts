import * as z from 'zod'
import { matchSchema } from '../../shared/monitoring/sweep.ts'
import { scanResultSchema } from '../../shared/scans/scan.ts'
import { consultedSchema } from '../../shared/verdicts/coverage.ts'
import { findingSchema, PAUSE_REASONS, progressSchema } from '../../shared/watches/schemas.ts'
import type { NoticeType } from '../../shared/webhooks/notices.ts'
import { type Document, type Operation, type Parameter, toPascalCase } from './document.ts'
import type { Schemas } from './schemas.ts'

const watchEvent = z.object({ watch_id: z.string(), label: z.string().nullable() })

const EVENTS: Record<NoticeType, { summary: string; payload: z.ZodObject }> = {
  'asset.matched': { summary: 'A new indicator matches one of your assets.', payload: matchSchema },
  'asset.exposed': {
    summary: 'A ransomware listing, or stolen sessions or credentials, concern one of your domains.',
    payload: z.object({ asset: z.string(), kind: z.string(), count: z.int() }),
  },
  finding: {
    summary: 'One of your calls was flagged. The payload also holds the `data` of its answer.',
    payload: z.looseObject({
      endpoint: z.string().describe("The check's name."),
      request_id: z.string(),
      consulted: z.array(consultedSchema).optional(),
    }),
  },
  'analysis.completed': { summary: 'A scan of a URL or file has ended.', payload: scanResultSchema },
  test: { summary: 'You asked for a test event.', payload: z.object({ message: z.string() }) },
  'watch.completed': {
    summary: "A watch's first run has ended. Its findings are the baseline, and are not told one by one.",
    payload: watchEvent.extend({ progress: progressSchema }),
  },
  'watch.changed': {
    summary: 'A watch has new or resolved findings. Many are split over several events.',
    payload: watchEvent.extend({ added: z.array(findingSchema), resolved: z.array(findingSchema) }),
  },
  'watch.paused': {
    summary: 'A watch has stopped, because nothing pays for its next call.',
    payload: watchEvent.extend({ reason: z.enum(PAUSE_REASONS).exclude(['requested']) }),
  },
}

const commonMembers = {
  id: z.string().describe('The same for every attempt and replay. Use it to drop repeats.'),
  shortened: z.literal(true).optional().describe('Present when the payload was cut to fit in 20 kB.'),
  shortened_fields: z.array(z.string()).optional().describe('The members that lost something.'),
}

const signatureHeaders = Object.entries({
  'webhook-id': "The event's id.",
  'webhook-timestamp': 'When this attempt was made, in Unix seconds.',
  'webhook-signature': '`v1,` and the base64 HMAC-SHA256 of `id.timestamp.body`, once for each live signing secret.',
}).map(
  ([name, description]): Parameter => ({ name, in: 'header', required: true, description, schema: { type: 'string' } }),
)

export function describeEvents(schemas: Schemas): Document['webhooks'] {
  const events = Object.entries(EVENTS).map(([type, { summary, payload }]) => {
    const name = `${toPascalCase(type)}Event`
    const body = z.object({
      type: z.literal(type),
      timestamp: z.string(),
      source: z.literal('redshank'),
      payload: payload.extend(commonMembers),
    })
    const post: Operation = {
      operationId: `on${name}`,
      tags: ['events'],
      summary,
      security: [],
      parameters: signatureHeaders,
      requestBody: { required: true, content: { 'application/json': { schema: schemas.add(name, body) } } },
      responses: {
        '2XX': { description: 'Taken. After any other answer but 410, it is sent again for two days.' },
        410: { description: 'Disables the webhook.' },
      },
    }
    return [type, { post }]
  })
  return Object.fromEntries(events)
}
