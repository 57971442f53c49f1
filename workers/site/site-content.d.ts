/** Supplied by the local launcher, or by the build command and the alias in wrangler.toml. */
declare module 'site-content' {
  const content: import('./content.ts').SiteContent
  export default content
}
