import type { Env } from '../platform/env.ts'
import { mapReading, type Reading } from '../verdicts/reading.ts'
import { replaceRows, runTogether } from './bulk.ts'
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
  await runTogether(
    env,
    await replaceRows(
      env,
      'attack_groups',
      ['id', 'profile'],
      groups.map((group) => [group.id, JSON.stringify(group)]),
    ),
    await replaceRows(
      env,
      'attack_names',
      ['name_key', 'rank', 'group_id'],
      names.filter(([key]) => key !== ''),
    ),
  )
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
