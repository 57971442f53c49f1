import { type Finding, rankFindings } from '../finding.ts'
import { ADDRESS_RULES } from './rules.ts'

const TITLES: Record<string, string> = {
  sanctioned: 'On a sanctions list',
  ioc_corpus: 'Listed in the indicator corpus',
  suspended: 'Suspended on its chain',
  blacklist_doubt: 'Suspected of malicious behaviour',
  honeypot_related_address: 'Tied to honeypot tokens',
  malicious_contracts_created: 'Has created malicious contracts',
  mixer: 'Reported as a coin mixer',
  reinit: 'Its contract can be deployed again with other code',
}

const WARNINGS = ['suspended', ...ADDRESS_RULES.filter(({ weight }) => weight === 'warning').map(({ flag }) => flag)]
const AVOID = 'Send nothing to this address, and hold what came from it for review.'

/** One for each flag that was raised. */
export function listWalletFindings(flags: string[]): Finding[] {
  return rankFindings(
    flags.map((flag) => ({
      key: flag,
      title: TITLES[flag] ?? `Reported for ${flag.replaceAll('_', ' ')}`,
      evidence: { flag },
      ...judge(flag),
    })),
  )
}

function judge(flag: string): Pick<Finding, 'severity' | 'action'> {
  if (flag === 'sanctioned')
    return { severity: 'CRITICAL', action: `${AVOID} Tell your compliance officer: dealing with it may be illegal.` }
  return WARNINGS.includes(flag)
    ? { severity: 'MEDIUM', action: 'Find out who controls the address before dealing with it.' }
    : { severity: 'HIGH', action: AVOID }
}
