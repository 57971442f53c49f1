import { defineConfig } from 'vitest/config'

// These take minutes and need the npm registry, so they are no part of `npm run test:all`.
export default defineConfig({
  test: { include: ['test/package/*.proof.ts'], reporters: 'verbose', testTimeout: 600_000, hookTimeout: 1_200_000 },
})
