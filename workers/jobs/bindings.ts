/** What wrangler.toml binds. */
export const bindings = ['ACCOUNTS', 'CORPUS', 'JOBS', 'FEED_JOBS', 'TILLS', 'WEBHOOKS', 'WATCHES'] as const
export type Bound = (typeof bindings)[number]
