import { DAY, toDay } from '../../platform/time.ts'
import type { Infection } from '../../providers/hudson-rock.ts'
import { type Finding, FRESH_THEFT_DAYS, isWithinDays, onDay, rankFindings, readTime } from '../finding.ts'

const ACTION =
  'Take the infected device off the network and reinstall it. ' +
  'From a clean device, change every password that was saved or typed on it, and sign out of all sessions.'

/** One device can appear in several logs. Null for a record that names no computer. */
export function getDevice({ computer_name, operating_system }: Infection): string | null {
  return computer_name ? `${computer_name}\n${operating_system}` : null
}

/** One for each infected device, and another if it is infected again, which is news after the first was dealt with. */
export function listInfectionFindings(logs: Infection[]): Finding[] {
  const identify = (log: Infection) =>
    getDevice(log) ?? ['', log.operating_system, log.date_compromised, log.malware_path].join('\n')
  const findings = [...Map.groupBy(logs, identify)].flatMap(([device, own]) => {
    let key = device
    let previous: number | undefined
    return own
      .map((log) => ({ log, occurredAt: readTime(log.date_compromised) }))
      .sort((a, b) => (a.occurredAt ?? 0) - (b.occurredAt ?? 0))
      .map(({ log, occurredAt }) => {
        if (previous && occurredAt && occurredAt - previous > FRESH_THEFT_DAYS * DAY)
          key = `${device}\n${toDay(occurredAt)}`
        previous = occurredAt
        return toFinding(key, log, occurredAt)
      })
  })
  return rankFindings(findings)
}

function toFinding(key: string, log: Infection, occurredAt: number | undefined): Finding {
  const { date_compromised, computer_name, operating_system, total_corporate_services } = log
  // Logins to an employer's services stay useful for longer than a browser's sessions do.
  const isUrgent = isWithinDays(occurredAt, total_corporate_services > 0 ? 365 : FRESH_THEFT_DAYS)
  const device = (computer_name || 'a computer') + (operating_system && ` (${operating_system})`)
  return {
    key,
    severity: isUrgent ? 'CRITICAL' : 'HIGH',
    title: `An infostealer infected ${device}${onDay(occurredAt)}`,
    action: ACTION,
    evidence: { date_compromised, computer_name, operating_system, total_corporate_services },
    occurredAt,
  }
}
