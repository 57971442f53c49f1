import * as z from 'zod'

/** The part of Chrome's list of logs (version 3) that names static ones. */
const listSchema = z.object({ operators: z.array(z.object({ tiled_logs: z.array(z.unknown()).nullish() })) })

const logSchema = z.object({
  monitoring_url: z.url({ protocol: /^https$/ }),
  state: z.record(z.string(), z.unknown()),
  temporal_interval: z.object({ end_exclusive: z.string() }).nullish(),
})

/**
 * The monitoring prefixes of the static logs that take new certificates. A shard holds those that expire in its
 * interval, so all that have not ended grow at once. None where it is no list of logs.
 */
export function chooseLogs(list: unknown, now: number): string[] {
  return (listSchema.safeParse(list).data?.operators ?? [])
    .flatMap(({ tiled_logs }) => tiled_logs ?? [])
    .flatMap((log) => logSchema.safeParse(log).data ?? [])
    .filter(({ state }) => 'usable' in state || 'qualified' in state)
    .filter(({ temporal_interval: interval }) => !interval || Date.parse(interval.end_exclusive) > now)
    .map(({ monitoring_url }) => monitoring_url)
}
