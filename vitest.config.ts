// Every *.test.ts is in exactly one project: `unit` outside test/, and inside it `journeys` if listed here, else `slow`.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { defineConfig } from 'vitest/config'
import { BaseSequencer, type TestSpecification } from 'vitest/node'

/** With the unit tests, these are `npm test`, which must stay under three minutes on two cores. */
const JOURNEYS = [
  'test/agent/mcp.test.ts',
  'test/billing.test.ts',
  'test/cards/events.test.ts',
  'test/checks/identity.test.ts',
  'test/cli/check.test.ts',
  'test/corpus/misp.test.ts',
  'test/corpus/taxii.test.ts',
  'test/monitoring/webhooks.test.ts',
  'test/open.test.ts',
  'test/payg/challenge.test.ts',
  'test/reference/document.test.ts',
  'test/requests.test.ts',
]

/** These take minutes each. Started last, one of them would run on alone. */
const LONGEST = /test\/(deploy\/|soak\/|fuzz\/|(faults|readme|start)\.test)/

const missing = JOURNEYS.filter((file) => !existsSync(join(import.meta.dirname, file)))
if (missing.length > 0) throw new Error(`vitest.config.ts lists journeys that do not exist: ${missing.join(', ')}`)

class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const rank = ({ moduleId }: TestSpecification) => (LONGEST.test(moduleId) ? 0 : 1)
    return (await super.sort(files)).sort((a, b) => rank(a) - rank(b))
  }
}

const common = {
  pool: 'forks',
  // A process of its own would cost each file a second or two of imports.
  isolate: false,
  setupFiles: 'test/support/restore.ts',
  // The programs that tests start share their compiled code.
  env: { NODE_COMPILE_CACHE: join(import.meta.dirname, 'node_modules/.cache/compiled') },
  testTimeout: 90_000,
  hookTimeout: 180_000,
}
const onWorkerd = { ...common, globalSetup: 'test/support/build-once.ts' }

export default defineConfig({
  test: {
    // One more than two cores, because tests also wait: for time-outs, retries and alarms.
    maxWorkers: 3,
    sequence: { sequencer: LongestFirst },
    projects: [
      { test: { ...common, name: 'unit', include: ['**/*.test.ts'], exclude: ['test/**', '**/node_modules/**'] } },
      { test: { ...onWorkerd, name: 'journeys', include: JOURNEYS } },
      { test: { ...onWorkerd, name: 'slow', include: ['test/**/*.test.ts'], exclude: JOURNEYS } },
    ],
  },
})
