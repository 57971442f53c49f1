import { createHash } from 'node:crypto'
import { defineProvider, type SimulatedProvider } from './provider.ts'

/** Files by `host/path`. A test may change, add or delete them. */
export type FeedFiles = Map<string, string | Buffer>

/** A feed that is static files, served with entity tags. Anything else under its prefixes is a 404. */
export function defineFileFeed(
  source: string,
  prefixes: string[],
  createFiles: () => Record<string, string | Buffer>,
): SimulatedProvider<FeedFiles> {
  return defineProvider<FeedFiles>({
    source,
    prefixes,
    createState: () => new Map(Object.entries(createFiles())),
    handle(request, files) {
      const { host, pathname } = new URL(request.url)
      const file = request.method === 'GET' ? files.get(host + pathname) : undefined
      if (file === undefined) return new Response('404: Not Found', { status: 404 })
      const headers = { etag: `"${createHash('sha1').update(file).digest('hex')}"` }
      const isUnchanged = request.headers.get('if-none-match') === headers.etag
      return isUnchanged ? new Response(null, { status: 304, headers }) : new Response(Buffer.from(file), { headers })
    },
  })
}
