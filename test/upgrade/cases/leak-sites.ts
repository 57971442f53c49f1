import { expect } from 'vitest'
import { syncFeeds } from '../../../simulator/seed.ts'
import type { UpgradeCase } from '../upgrade.ts'

export const leakSiteCases: Record<string, UpgradeCase> = {
  async 'leak-site history is read again for the posts that have no domain'({ simulator, admin, createCustomer }) {
    const customer = await createCustomer()
    const ask = async () => (await customer.check('ransomware-risk', { domain: 'zorvanta.example' })).data
    expect(await ask()).toMatchObject({ outcome: 'clean' })

    return async () => {
      const post = { post_title: 'Zorvanta Ltd', group_name: 'locker', discovered: '2026-08-14 16:30:04' }
      simulator.serve('www.ransomlook.io/api/posts/', () => Response.json([post]))
      await syncFeeds(admin, { feed: 'ransomware' })
      expect(await ask()).toMatchObject({ outcome: 'flagged', possible_matches: [{ title: 'Zorvanta Ltd' }] })
    }
  },
}
