/** What wrangler.toml binds. */
export const bindings = [
  'ACCOUNTS',
  'CORPUS',
  'CACHE',
  'JOBS',
  'TILLS',
  'BUDGETS',
  'NONCES',
  'METERED',
  'WATCH',
] as const
export type Bound = (typeof bindings)[number]
