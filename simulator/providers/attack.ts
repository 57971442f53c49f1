import { cast } from '../cast.ts'
import { defineFileFeed } from '../feed-file.ts'

export const ATTACK_FILE =
  'raw.githubusercontent.com/mitre-attack/attack-stix-data/master/enterprise-attack/enterprise-attack.json'

const stixId = (type: string, serial: number) => `${type}--00000000-0000-4000-8000-${String(serial).padStart(12, '0')}`

const object = (type: string, number: string, name: string, more: object = {}) => ({
  type,
  id: stixId(type, Number(number.slice(1))),
  name,
  external_references: [{ source_name: 'mitre-attack', external_id: number }],
  ...more,
})

const group = object('intrusion-set', 'G9001', cast.actor, {
  aliases: [cast.actor, 'Grey Wader'],
  description: `[${cast.actor}](https://attack.example/G9001) is a made-up group that steals credentials.(Citation: None)`,
})
const used = [
  object('attack-pattern', 'T1566', 'Phishing'),
  object('attack-pattern', 'T1539', 'Steal Web Session Cookie'),
  object('malware', 'S9001', cast.malware),
]
const links = used.map((target, index) => ({
  type: 'relationship',
  id: stixId('relationship', index),
  relationship_type: 'uses',
  source_ref: group.id,
  target_ref: target.id,
}))

export const attackFeed = defineFileFeed('attack', ['raw.githubusercontent.com/mitre-attack/'], () => ({
  [ATTACK_FILE]: JSON.stringify({ type: 'bundle', id: stixId('bundle', 1), objects: [...links, group, ...used] }),
}))
