import * as z from 'zod'
import { getListVersion, type ListName, readList } from '../../../shared/corpus/indicators/lists.ts'
import { admitToFeeds } from '../../../shared/http/auth.ts'
import { describeReplies, fail } from '../../../shared/http/envelope.ts'
import { createReader } from '../../../shared/http/parameters.ts'
import type { RequestContext, Route } from '../../../shared/http/route.ts'
import { Refusal } from '../../../shared/platform/errors.ts'
import type { Bound } from '../bindings.ts'
import { type Frame, streamPieces, writeEach } from '../stream.ts'
import { frameZone, writeRule } from './rpz.ts'

interface Format {
  frame(version: number): Frame
  write(value: string): string
}

const plain: Format = { frame: () => ({}), write: (value) => `${value}\n` }

/** Strict, because a misspelt threshold would otherwise block more than was meant. */
const query = z.strictObject({
  min_confidence: z
    .string()
    .regex(/^(100|\d\d?)$/, 'must be a whole number from 0 to 100')
    .optional()
    .describe("Leaves out what has a lower confidence. That is the source's, from 0 to 100, before decay."),
})
const readQuery = createReader('query', query)

function defineList(file: string, name: ListName, { frame, write }: Format, summary: string): Route<Bound> {
  return {
    methods: ['GET'],
    path: `/v1/intel/lists/${file}`,
    access: 'subscription',
    tag: 'lists',
    summary,
    query,
    headers: z.object({ 'If-None-Match': z.string().optional().describe('The `ETag` of the copy that you hold.') }),
    replies: { ...describeReplies(z.never(), [400, 401, 403, 503]), 200: { mediaType: 'text/plain' }, 304: {} },
    async handle(c) {
      await admitToFeeds(c)
      const minConfidence = Number((await readQuery(c)).min_confidence ?? 0)
      // Read before the list, so that a change meanwhile makes the next poll fetch it again.
      const version = await getListVersion(c.env, name)
      if (version === null) {
        const message = `The list of ${name} was never loaded: it needs a synced feed or an import that publishes some.`
        throw new Refusal('not_configured', message, { status: 503 })
      }
      const tag = `"${version}-${minConfidence}"`
      const headers = { etag: `W/${tag}`, 'cache-control': 'private, no-cache' }
      if (c.req.header('if-none-match')?.includes(tag)) return new Response(null, { status: 304, headers })
      const pieces = writeEach(readList(c.env, name, minConfidence), write)
      return streamPieces(pieces, frame(version), { ...headers, 'content-type': 'text/plain; charset=utf-8' })
    },
  }
}

export const listRoutes: Route<Bound>[] = [
  defineList('ipv4.txt', 'ipv4', plain, 'Lists the published IPv4 addresses and ranges, one a line.'),
  defineList('ipv6.txt', 'ipv6', plain, 'Lists the published IPv6 addresses and ranges, one a line.'),
  defineList('domains.txt', 'domains', plain, 'Lists the published domains, one a line.'),
  defineList('urls.txt', 'urls', plain, 'Lists the published URLs, one a line.'),
  defineList(
    'domains.rpz',
    'domains',
    { frame: frameZone, write: writeRule },
    'Gives the published domains and their subdomains as a response policy zone.',
  ),
]

/** Some clients, such as wget, send Basic credentials only once they are challenged. */
export function failWithChallenge(c: RequestContext, error: unknown): Response {
  const response = fail(c, error)
  if (response.status === 401) response.headers.set('www-authenticate', 'Basic realm="Redshank"')
  return response
}
