// The lines of the lists that are written for a blocker: a hosts file, an adblock list, dnsmasq, or a policy zone.
import { A_PATTERN, IN_ALLOW_LIST, type ListEntry } from './entry.ts'

const SINKHOLE = /^(0\.0\.0\.0|127\.0\.0\.1|255\.255\.255\.255|::1?|f[ef]0\d::\d|fe80::1%\w+)\s+(?=[^\s#])/
const OWN_NAMES = /^(localhost(\.localdomain)?|local|broadcasthost|ip6-\w+|0\.0\.0\.0)$/

const ADBLOCK_HEADER = /^\[(adblock|ublock|adguard)[^\]]*\]$/i
/** `news.example##.banner` hides a part of a page, and accuses no one. */
const PAGE_RULE = /^[\w.,~*-]*(#@?[$?%]{0,2}#|\$@?\$)[^\s#]/
/** These leave a rule blocking the site itself, for everyone. */
const UNCONDITIONAL = /^(all|doc|document|important|popup|reason=.*)$/

const DNSMASQ = /^(?:address|server|local)=\/(\S+)\/(\S*)$/
const ZONE_RECORD = /^(\S+)\s+(?:\d+\s+)?(?:IN\s+)?CNAME\s+(\S+)$/i
const ZONE_UPKEEP = /^\$(TTL|ORIGIN)\s|^(\S+\s+)?(\d+\s+)?(IN\s+)?(SOA|NS)\s/

const asDomain = (value: string): ListEntry => ({ value, type: 'domain' })

/** Null for a line that is no such rule. It must come without its comment. */
export function readBlockerRule(rule: string): ListEntry[] | null {
  if (SINKHOLE.test(rule)) {
    const names = rule.split(/\s+/).slice(1)
    return names.filter((name) => !OWN_NAMES.test(name)).map(asDomain)
  }
  if (ADBLOCK_HEADER.test(rule) || ZONE_UPKEEP.test(rule)) return []
  if (rule.startsWith('@@')) return [{ skipped: 'an adblock exception' }]
  if (PAGE_RULE.test(rule)) return [{ skipped: 'an adblock rule that changes a page' }]
  if (/^\|(\|[^\s|]|https?:)/.test(rule)) return [readAdblockRule(rule)]

  const [, names, address = ''] = DNSMASQ.exec(rule) ?? []
  if (names) {
    const blocks = /^(|0\.0\.0\.0|127\.0\.0\.1|::1?)$/.test(address) || (address === '#' && rule.startsWith('address'))
    return names.split('/').map((name) => (blocks ? asDomain(name) : { skipped: 'a rule that does not block' }))
  }
  const [, owner, target = ''] = ZONE_RECORD.exec(rule) ?? []
  if (!owner) return null
  if (target.startsWith('rpz-passthru')) return [{ skipped: IN_ALLOW_LIST }]
  const blocksName = /^(\*?\.|rpz-drop\.)$/.test(target) && !/\.rpz-[a-z-]+$/.test(owner)
  return [blocksName ? asDomain(owner) : { skipped: 'a zone record that blocks no name' }]
}

function readAdblockRule(rule: string): ListEntry {
  const [pattern = '', options = ''] = rule.replace(/^\|+/, '').split('$', 2)
  if (!options.split(',').every((option) => !option || UNCONDITIONAL.test(option)))
    return { skipped: 'an adblock rule with a condition' }
  const plain = pattern.replace(/\^?\|?$/, '').replace(/^([^/]*)\/$/, '$1')
  // Without its `^`, `||ads.` matches the start of any name.
  if (/[*^]|\.$/.test(plain.replace(/^\*\./, ''))) return { skipped: A_PATTERN }
  return /\/|^[\d.]+$/.test(plain) ? { value: plain } : asDomain(plain)
}
