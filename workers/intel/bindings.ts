/** What wrangler.toml binds. */
export const bindings = ['ACCOUNTS', 'CORPUS'] as const
export type Bound = (typeof bindings)[number]
