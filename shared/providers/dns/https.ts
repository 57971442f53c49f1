import * as z from 'zod'
import type { Egress } from '../../egress/egress.ts'
import { SECOND } from '../../platform/time.ts'
import { unanswered } from '../../verdicts/reading.ts'
import { requestJson } from '../provider.ts'
import { type Resolver, toDnsAnswer } from './resolver.ts'

const TYPE_NUMBERS = { A: 1, AAAA: 28 }
const TIMEOUT = 3 * SECOND
/** An invocation may make 10,000 subrequests, and enrichment and billing come after the sweep. */
const MOST_QUERIES = 9000

const jsonReply = z.object({
  Status: z.int(),
  TC: z.boolean().optional(),
  Answer: z.array(z.object({ type: z.int(), data: z.string() })).nullish(),
})

/** Cloudflare's JSON form of DNS over HTTPS: one request a name, on each of an invocation's six connections. */
export function createHttpsResolver(egress: Egress): Resolver {
  let queries = 0
  return {
    lanes: 6,
    async resolve(name, type) {
      if (++queries > MOST_QUERIES) return unanswered('dns', 'failed', 'needed more queries than one call may make')
      const url = `https://cloudflare-dns.com/dns-query?${new URLSearchParams({ name, type })}`
      const headers = { accept: 'application/dns-json' }
      const reply = await requestJson({ egress }, { source: 'dns', url, headers, timeoutMs: TIMEOUT }, jsonReply)
      if (!reply.ok) return reply
      const records = reply.value.Answer?.filter((record) => record.type === TYPE_NUMBERS[type]) ?? []
      const addresses = records.map((record) => record.data)
      if (reply.value.TC && addresses.length === 0) return unanswered('dns', 'failed', 'cut its answer short')
      return toDnsAnswer(reply.value.Status, addresses)
    },
  }
}
