/** What wrangler.toml binds. */
export const bindings = ['ACCOUNTS', 'CORPUS', 'CACHE', 'BUDGETS', 'OPEN_CAPS', 'SCANS'] as const
export type Bound = (typeof bindings)[number]
