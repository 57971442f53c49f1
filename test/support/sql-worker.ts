// The tests' way to the databases. Miniflare's own proxy takes a thread and several blocking calls for each statement.
import type { Miniflare } from 'miniflare'
import type { Build, BuiltWorker } from '../../cli/runtime/build.ts'

const NAME = 'sql'

const SCRIPT = `export default {
  async fetch(request, env) {
    const { binding, sql, values } = await request.json()
    try {
      return Response.json((await env[binding].prepare(sql).bind(...values).all()).results)
    } catch (error) {
      return new Response(error.message, { status: 500 })
    }
  },
}`

/** The same build, with one more Worker, which runs any statement that is posted to its own port on loopback. */
export function addSqlWorker(build: Build): Build {
  const { compatibilityDate, d1Databases } = build.workers.find(({ name }) => name === 'redshank-jobs')?.options ?? {}
  const options = { compatibilityDate, d1Databases, unsafeDirectSockets: [{ host: '127.0.0.1', port: 0 }] }
  const worker = { name: NAME, folder: '', settings: [], script: SCRIPT, options, hasCron: false } as BuiltWorker
  return { ...build, workers: [...build.workers, worker] }
}

export async function runSql(
  miniflare: Miniflare,
  statement: { binding: string; sql: string; values: unknown[] },
): Promise<any[]> {
  // JSON would turn it into null, and a query for a missing id would then find nothing instead of failing.
  if (statement.values.includes(undefined)) throw new Error(`A value is undefined in: ${statement.sql}`)
  const response = await fetch(await miniflare.unsafeGetDirectURL(NAME), {
    method: 'POST',
    body: JSON.stringify(statement),
  })
  if (!response.ok) throw new Error(await response.text())
  return response.json()
}
