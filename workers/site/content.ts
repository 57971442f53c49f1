/** What the site serves, by path. It is made at build time, so that this Worker imports no other. */
export type SiteContent = Record<string, { mediaType: string; text: string }>

/** Stands for the service's own address in the content, and is replaced for each request. */
export const ORIGIN_MARK = 'https://origin.invalid'
