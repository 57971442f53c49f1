import type { Env } from '../../platform/env.ts'
import { LONGEST_LIST } from '../../platform/lists.ts'
import { getVault } from '../../platform/vault.ts'
import { mapReading, type Reading } from '../../verdicts/reading.ts'
import { bindRows } from '../bulk.ts'
import { readPart } from '../corpus.ts'
import { selectLostKey } from '../keyed.ts'
import type { CorpusRecord } from '../records.ts'
import type { Store } from './kind.ts'

const PURPOSE = 'identity-link'

export function getLinkHashes(env: Env, email: string): string[] {
  return getVault(env).indexes(PURPOSE, email)
}

const ADD = `INSERT OR IGNORE INTO identity_links (email_hash, link_hash, sealed, source)
  SELECT value ->> 0, value ->> 1, value ->> 2, ?2 FROM json_each(?1)`

const DROP = `DELETE FROM identity_links
  WHERE (email_hash, link_hash, source) IN (SELECT value ->> 0, value ->> 1, ?2 FROM json_each(?1))`

export const identityLinkStore: Store<CorpusRecord<'identity_link'>> = {
  part: 'identity_links',
  table: 'identity_links',
  write(env, records, { source }) {
    const vault = getVault(env)
    const rows: unknown[] = []
    const underEarlierKeys: unknown[] = []
    for (const { email, phones = [], domains = [] } of records) {
      const emailHashes = getLinkHashes(env, email)
      for (const link of [...phones, ...domains]) {
        const [current = [], ...earlier] = vault
          .indexes(PURPOSE, `${email} ${link}`)
          .map((linkHash, index) => [emailHashes[index], linkHash])
        rows.push([...current, vault.seal(PURPOSE, link)])
        underEarlierKeys.push(...earlier)
      }
    }
    return [...bindRows(env, DROP, underEarlierKeys, source), ...bindRows(env, ADD, rows, source)]
  },
}

export interface IdentityLinks {
  phones: string[]
  domains: string[]
  sources: string[]
  /** How many more phones and domains there are. They are encrypted, so which of the two is not known. */
  unread: number
}

export async function findIdentityLinks(env: Env<'CORPUS'>, email: string): Promise<Reading<IdentityLinks>> {
  const query = env.CORPUS.prepare(
    `SELECT sealed, json_group_array(source) AS sources, count(*) OVER () AS total FROM identity_links
    WHERE email_hash IN (SELECT value FROM json_each(?)) GROUP BY link_hash ORDER BY min(rowid) LIMIT ${LONGEST_LIST}`,
  ).bind(JSON.stringify(getLinkHashes(env, email)))
  const lostKey = selectLostKey(env, 'identity_links', 'email_hash')
  return mapReading(
    await readPart<{ sealed: string; sources: string; total: number }>(env, 'identity_links', query, { lostKey }),
    (rows) => {
      const links = [...new Set(rows.map((row) => getVault(env).open(PURPOSE, row.sealed)))]
      return {
        phones: links.filter((link) => link.startsWith('+')),
        domains: links.filter((link) => !link.startsWith('+')),
        sources: [...new Set(rows.flatMap((row): string[] => JSON.parse(row.sources)))],
        unread: (rows[0]?.total ?? 0) - rows.length,
      }
    },
  )
}
