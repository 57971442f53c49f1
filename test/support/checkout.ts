import { cp, mkdtemp, realpath, rm, symlink } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { afterAll, beforeAll } from 'vitest'
import { ROOT } from '../../cli/runtime/workers.ts'

const NOT_IN_A_CLONE = /^(node_modules|dist|\.git|\.env|\.redshank.*|\.wrangler)$/

/** Copies the project's files as they are now, committed or not, without what a clone would lack. */
function copyProject(folder: string): Promise<void> {
  return cp(ROOT, folder, { recursive: true, filter: (path) => !NOT_IN_A_CLONE.test(basename(path)) })
}

/** A checkout for the enclosing file, with no state and no `.env`. It borrows our packages, to spare an install. */
export function useCheckout(): { folder: string } {
  const checkout = { folder: '' }
  beforeAll(async () => {
    checkout.folder = await mkdtemp(join(tmpdir(), 'redshank-checkout-'))
    await copyProject(checkout.folder)
    await symlink(await realpath(join(ROOT, 'node_modules')), join(checkout.folder, 'node_modules'))
  })
  afterAll(() => rm(checkout.folder, { recursive: true, force: true }))
  return checkout
}
