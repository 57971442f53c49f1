/** What wrangler.toml binds. */
export const bindings = ['ACCOUNTS', 'CORPUS', 'CACHE', 'JOBS', 'TILLS', 'BUDGETS', 'WATCHES'] as const
export type Bound = (typeof bindings)[number]
