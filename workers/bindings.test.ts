import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { unstable_readConfig } from 'wrangler'
import { GATEWAY, ROOT, workers } from '../cli/runtime/workers.ts'

test.each(workers)('the bindings that $folder compiles against are those of its wrangler.toml', async ({ folder }) => {
  const config = unstable_readConfig({ config: join(ROOT, folder, 'wrangler.toml') }, { hideWarnings: true })
  const { d1_databases, kv_namespaces, queues, services = [], durable_objects, send_email } = config
  const bound = [
    ...[...d1_databases, ...kv_namespaces, ...(queues.producers ?? []), ...services].map(({ binding }) => binding),
    ...[...durable_objects.bindings, ...send_email].map(({ name }) => name),
  ]
  const file = join(ROOT, config.name === GATEWAY ? 'workers/gateway' : folder, 'bindings.ts')
  const declared = existsSync(file) ? (await import(file)).bindings : []
  expect(declared.toSorted()).toEqual(bound.toSorted())
})
