import { afterAll, vi } from 'vitest'

// Test files share a process, so what one of them has replaced is put back before the next begins.
afterAll(() => {
  vi.useRealTimers()
  vi.restoreAllMocks()
  vi.unstubAllGlobals()
  vi.unstubAllEnvs()
})
