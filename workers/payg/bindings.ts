/** What wrangler.toml binds. */
export const bindings = ['ACCOUNTS', 'CORPUS', 'CACHE', 'JOBS', 'BUDGETS', 'SCANS'] as const
export type Bound = (typeof bindings)[number]
