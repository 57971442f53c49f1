/** What wrangler.toml, in the root, binds. */
export const bindings = ['METERED', 'PAYG', 'OPEN', 'AGENT', 'INTEL', 'ACCOUNT', 'SITE', 'WATCH'] as const
export type Bound = (typeof bindings)[number]
