/** What wrangler.toml binds. */
export const bindings = [
  'ACCOUNTS',
  'CORPUS',
  'CACHE',
  'JOBS',
  'FEED_JOBS',
  'TILLS',
  'BUDGETS',
  'WEBHOOKS',
  'WATCHES',
] as const
export type Bound = (typeof bindings)[number]
