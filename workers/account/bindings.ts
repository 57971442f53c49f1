/** What wrangler.toml binds. */
export const bindings = [
  'ACCOUNTS',
  'CORPUS',
  'JOBS',
  'FEED_JOBS',
  'TILLS',
  'WEBHOOKS',
  'OPEN_CAPS',
  'WATCHES',
  'METERED',
  'EMAIL',
] as const
export type Bound = (typeof bindings)[number]
