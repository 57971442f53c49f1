// These run the cron, which would change what other cases expect, so they are read last.
import { expect } from 'vitest'
import { syncFeeds } from '../../../simulator/seed.ts'
import { createLeakyImports } from '../../corpus/leaky-imports.ts'
import { BOOKKEEPING, countWrites } from '../../feeds/support.ts'
import type { Upgrade, UpgradeCase } from '../upgrade.ts'

async function match({ createCustomer }: Upgrade, iocs: string[]): Promise<boolean[]> {
  const { data } = await (await createCustomer()).check('bulk-ioc', { iocs })
  return data.results.map(({ matched }: any) => matched)
}

export const reviewCases: Record<string, UpgradeCase> = {
  async 'what was published reaches the events and the lists'(service) {
    const value = 'published-before.example'
    await service.admin('corpus/import', { kind: 'indicator', source: 'before', records: [{ value }] })
    const headers = { authorization: (await service.createCustomer({ plan: 'intel_999' })).key }
    const read = async (path: string) => (await fetch(`${service.url}/v1/intel/${path}`, { headers })).text()
    const [{ uuid }] = JSON.parse(await read(`misp/attributes/restSearch?value=${value}`)).response.Attribute

    return async () => {
      await service.runScheduled()
      expect(JSON.parse(await read(`misp/events/restSearch?value=${value}`)).response).toMatchObject([
        { Event: { info: expect.stringMatching(/^before /), Attribute: [{ uuid, value }] } },
      ])
      expect((await read('lists/domains.txt')).split('\n')).toContain(value)
    }
  },

  async "a feed's records keep their version, and are written once more at most"({ admin, query }) {
    const readVersions = () => query('CORPUS', `SELECT added_at FROM publications WHERE sources = '["spamhaus-drop"]'`)
    const versions = await readVersions()
    expect(versions).toHaveLength(2)

    return async () => {
      const sync = () => syncFeeds(admin, { feed: 'spamhaus-drop', force: true })
      await sync()
      expect(await countWrites(query, sync)).toBe(BOOKKEEPING)
      expect(await readVersions()).toEqual(versions)
    }
  },

  async 'listings that condemn bystanders are revoked'(service) {
    const values = ['login.live.com', 'api.github.com', '8.8.0.0/16', 'still-bad.example']
    const records = values.map((value) => ({ value }))
    await service.admin('corpus/import', { kind: 'indicator', source: 'careless', records })
    expect(await match(service, values)).toEqual([true, true, true, true])

    return async () => {
      await service.runScheduled()
      expect(await match(service, values)).toEqual([false, false, false, true])
      const revoked = await service.query('CORPUS', 'SELECT value FROM publications WHERE revoked_at')
      expect(revoked.map(({ value }) => value)).toEqual(expect.arrayContaining(values.slice(0, 3)))
    }
  },

  async 'stored secrets are cleaned, and their records still count'(service) {
    const { admin, query } = service
    const { secrets, imports, url, email, domain } = createLeakyImports()
    const cookie = { domain: 'slack.com', session_type: 'cookie', cookie_name: `robin:${secrets[0]}` }
    const records = Array.from({ length: 2100 }, (_, at) => ({ ...cookie, email: `staff-${at}@many.example` }))
    for (const request of [...imports, { kind: 'session', source: 'many', records }])
      await admin('corpus/import', request)
    const findSecrets = async () => {
      const tables = await query(
        'CORPUS',
        `SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT GLOB '_cf*'`,
      )
      const stored = JSON.stringify(
        await Promise.all(tables.map(({ name }) => query('CORPUS', `SELECT * FROM ${name}`))),
      )
      return secrets.filter((secret) => stored.includes(secret))
    }
    expect(await findSecrets()).toEqual(secrets)

    return async () => {
      await service.runScheduled()
      expect([await findSecrets(), await query('CORPUS', 'SELECT * FROM uncleaned')]).toEqual([[], []])
      expect(await query('CORPUS', `SELECT count(*) AS n FROM sessions WHERE source = 'many'`)).toEqual([{ n: 2100 }])
      expect(await match(service, [url, 'referenced.example'])).toEqual([true, true])
      const customer = await service.createCustomer()
      const { sessions } = (await customer.check('session-risk', { email })).data
      expect(sessions.map(({ cookie_name }: any) => cookie_name || null).sort()).toEqual([null, 'sid'])
      expect((await customer.check('nhi-exposure', { domain })).data).toMatchObject({ outcome: 'flagged' })
      // Two sessions, a credential, two indicators and the chatter, under the name that the operator gave.
      expect(await admin('corpus/erase', { source: imports[0].source })).toEqual({ erased: 6 })
    }
  },
}
