import { type Tag, toPascalCase } from './document.ts'

/** In the order of the reference. */
const SECTIONS: Record<string, [title: string, description: string]> = {
  identity: ['Identity', 'Whether an email address, phone number or card has been exposed.'],
  infrastructure: ['Domains and addresses', 'Lookalike domains, certificates, reputation and passive DNS.'],
  organisation: ['Organisations', 'Scores for an organisation or its vendors. Higher is worse.'],
  secrets: ['Secrets', 'Credentials in your text, in public artefacts and in stealer logs.'],
  crypto: ['Crypto', 'Wallets, tokens and NFT contracts.'],
  scans: ['Links, files and kits', 'Links, files and phishing pages. A multi-engine scan is polled for its result.'],
  intel: ['Threat intelligence', 'Indicators, actors and exploited vulnerabilities.'],
  monitoring: ['Monitoring', 'Assets whose new matches are sent to your webhook.'],
  watches: ['Watches and findings', 'Audit a list of staff, domains or wallets once, then hear only what is new.'],
  agent: ['Agents and MCP', 'Checks on agents and MCP servers, and every check as an MCP tool.'],
  open: ['Open routes', 'Two checks that need no key, under a daily cap.'],
  account: ['Account', 'Your balance, ledger and keys. These routes are free.'],
  webhooks: ['Webhooks', 'Where your events go, and what became of them.'],
  events: ['Events', 'What we post to your webhook, signed as the Standard Webhooks specification lays down.'],
  reports: ['Reports', 'Results as pages that you can share.'],
  taxii: ['TAXII', 'The indicator corpus as STIX 2.1 over TAXII 2.1. Each path also takes its closing slash.'],
  misp: ['MISP', "The indicator corpus through MISP's attribute and event searches, in MISP's own shapes."],
  lists: [
    'Lists',
    'The indicator corpus as plain text, for firewalls and resolvers. The key may come by Basic authentication.',
  ],
  'pay-per-call': ['Pay per call', 'The checks without a key: get the 402, pay it over x402, and send the call again.'],
  admin: ['Operator', 'Accounts, the corpus and feeds, for whoever runs the service.'],
  service: ['Service', 'What this deployment can answer.'],
  pages: ['Pages', 'The console and this reference.'],
}

export function describeTags(used: string[]): Tag[] {
  const names = new Set([...Object.keys(SECTIONS).filter((name) => used.includes(name)), ...used])
  return [...names].map((name) => {
    const [title, description] = SECTIONS[name] ?? [toPascalCase(name), `The routes for ${name}.`]
    return { name, description, 'x-displayName': title }
  })
}
