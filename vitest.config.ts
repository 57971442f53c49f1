import { defineConfig } from 'vitest/config'

const shared = { pool: 'forks', exclude: ['**/node_modules/**'], testTimeout: 90_000, hookTimeout: 180_000 }

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      { test: { ...shared, name: 'unit', include: ['{shared,workers,cli,client,site}/**/*.test.ts'] } },
      {
        test: { ...shared, name: 'service', include: ['test/**/*.test.ts'], globalSetup: 'test/support/build-once.ts' },
      },
    ],
  },
})
