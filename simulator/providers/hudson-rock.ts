import { cast } from '../cast.ts'
import { defineProvider, type SimulatedProvider } from '../provider.ts'

export interface HudsonRockState {
  /** When each infected address was compromised. */
  emails: Map<string, string>
  domains: Map<string, { employees: number; users: number; lastCompromised: string }>
}

const NEVER = '1970-01-01T00:00:00.000Z'
const BASE = '/api/json/v2/osint-tools'

export const hudsonRock: SimulatedProvider<HudsonRockState> = defineProvider<HudsonRockState>({
  source: 'hudsonrock',
  prefixes: ['cavalier.hudsonrock.com/'],
  createState() {
    const lastMonth = new Date(Date.now() - 30 * 86_400_000).toISOString()
    return {
      emails: new Map([[cast.exposedEmail, lastMonth]]),
      domains: new Map([[cast.exposedDomain, { employees: 14, users: 220, lastCompromised: lastMonth }]]),
    }
  },
  handle(request, state) {
    const { pathname, searchParams } = new URL(request.url)
    const email = searchParams.get('email')
    const domain = searchParams.get('domain')
    if (pathname === `${BASE}/search-by-email` && email) return searchByEmail(state.emails.get(email))
    if (pathname === `${BASE}/search-by-domain` && domain) return searchByDomain(state.domains.get(domain))
    return new Response('Not Found', { status: 404 })
  },
})

function searchByEmail(compromisedAt: string | undefined): Response {
  const totals = { total_corporate_services: compromisedAt ? 3 : 0, total_user_services: compromisedAt ? 41 : 0 }
  const infection = {
    ...totals,
    date_compromised: compromisedAt,
    computer_name: 'DESKTOP-EXAMPLE',
    operating_system: 'Windows 11 Pro',
    malware_path: 'Not Found',
    antiviruses: 'Not Found',
    ip: '203.0.***.***',
    top_passwords: ['h*****2'],
    top_logins: ['p**@example.com'],
  }
  return Response.json({ message: 'Simulated result.', stealers: compromisedAt ? [infection] : [], ...totals })
}

function searchByDomain(
  { employees, users, lastCompromised } = { employees: 0, users: 0, lastCompromised: NEVER },
): Response {
  return Response.json({
    total: employees + users,
    totalStealers: 37_000_000,
    employees,
    users,
    third_parties: 0,
    last_employee_compromised: employees > 0 ? lastCompromised : NEVER,
    last_user_compromised: users > 0 ? lastCompromised : NEVER,
  })
}
