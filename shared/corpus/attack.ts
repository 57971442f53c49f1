import type { Env } from '../platform/env.ts'
import { mapReading, type Reading } from '../verdicts/reading.ts'
import { bindRows } from './bulk.ts'
import { readPart } from './corpus.ts'
import { toNameKey } from './names.ts'

export interface AttackGroup {
  /** The G-number. */
  id: string
  name: string
  aliases: string[]
  description: string
  techniques: { id: string; name: string }[]
  malware: string[]
}

/** Swaps all groups in one transaction. */
export async function replaceAttackGroups(env: Env<'CORPUS'>, groups: AttackGroup[]): Promise<void> {
  const names = groups.flatMap(({ id, name, aliases }) =>
    [id, name, ...aliases].map((text, index) => [toNameKey(text), index < 2 ? 0 : 1, id]),
  )
  await env.CORPUS.batch([
    env.CORPUS.prepare('DELETE FROM attack_groups'),
    env.CORPUS.prepare('DELETE FROM attack_names'),
    ...bindRows(env, `INSERT OR REPLACE INTO attack_groups SELECT value ->> 'id', value FROM json_each(?1)`, groups),
    ...bindRows(
      env,
      'INSERT OR IGNORE INTO attack_names SELECT value ->> 0, value ->> 1, value ->> 2 FROM json_each(?1)',
      names.filter(([key]) => key !== ''),
    ),
  ])
}

/** By name, alias or G-number. A group's own name wins over another's alias. */
export async function findAttackGroup(env: Env<'CORPUS'>, name: string): Promise<Reading<AttackGroup | null>> {
  const query = env.CORPUS.prepare(
    `SELECT profile FROM attack_names JOIN attack_groups ON id = group_id
     WHERE name_key = ? ORDER BY rank, group_id LIMIT 1`,
  )
  const reading = await readPart<{ profile: string }>(env, 'attack', query.bind(toNameKey(name)))
  return mapReading(reading, ([row]) => (row ? JSON.parse(row.profile) : null))
}
