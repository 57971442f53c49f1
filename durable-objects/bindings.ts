/** What wrangler.toml binds. */
export const bindings = ['ACCOUNTS', 'JOBS', 'BUDGETS'] as const
export type Bound = (typeof bindings)[number]
