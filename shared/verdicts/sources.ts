import { isOff, isOn, listSetting, type SettingName, type Settings } from '../platform/settings.ts'

export interface ProviderDefinition {
  title: string
  /** Settings without which it cannot be called. */
  requires?: SettingName[]
  /** Its free terms forbid commercial use. */
  nonCommercial?: true
  /** It stays on, but others report that its terms forbid resale. This completes "Others report that". */
  resale?: string
  /** A key that comes with a paid plan, under which its free terms no longer apply. */
  paidKey?: SettingName
}

const providerTable = {
  hibp: {
    title: 'Have I Been Pwned',
    requires: ['HIBP_API_KEY'],
    resale: "Have I Been Pwned's ordinary plans forbid resale",
  },
  'hibp-catalogue': { title: "Have I Been Pwned's breach catalogue" },
  xposedornot: { title: 'XposedOrNot', nonCommercial: true, paidKey: 'XPOSEDORNOT_API_KEY' },
  hudsonrock: { title: 'Hudson Rock', resale: "Hudson Rock's free API may not be resold" },
  twilio: { title: 'Twilio Lookup', requires: ['TWILIO_ACCOUNT_SID', 'TWILIO_AUTH_TOKEN'] },
  dns: { title: 'DNS' },
  webrisk: { title: 'Google Web Risk', requires: ['WEB_RISK_API_KEY'] },
  rdap: { title: 'RDAP' },
  crtsh: { title: 'crt.sh' },
  certspotter: {
    title: 'Cert Spotter',
    resale: "Cert Spotter's keyless API may not be resold",
    paidKey: 'CERTSPOTTER_API_KEY',
  },
  virustotal: { title: 'VirusTotal', requires: ['VIRUSTOTAL_API_KEY'], nonCommercial: true },
  goplus: { title: 'GoPlus', resale: "GoPlus's free API may not be resold, and that GoPlus asks for credit" },
  tonapi: { title: 'TonAPI' },
  nvd: { title: 'NVD' },
  osv: { title: 'OSV' },
  github: { title: 'GitHub code search', requires: ['GITHUB_SEARCH_TOKEN'] },
  'github-repositories': { title: 'GitHub repository search' },
  npm: { title: 'The npm registry', requires: ['NPM_REGISTRY_URL'] },
  pypi: { title: 'The Python package index', requires: ['PYPI_URL'] },
  dockerhub: { title: 'Docker Hub' },
  huggingface: { title: 'Hugging Face' },
  postman: { title: 'Postman' },
  'mcp-registry': { title: "The MCP registry's search" },
  stripe: { title: 'Stripe', requires: ['STRIPE_SECRET_KEY'] },
  facilitator: { title: 'The x402 facilitator', requires: ['X402_FACILITATOR_URL'] },
  'chain-node': { title: 'The blockchain node' },
  feed: { title: "The feed's host" },
  'customer-url': { title: 'The given URL' },
} satisfies Record<string, ProviderDefinition>

export interface CorpusPartDefinition {
  title: string
  /** What the operator does to load it. */
  needs: string
}

const corpusTable = {
  indicators: { title: 'The indicator corpus', needs: 'a synced feed or an import of indicator records' },
  sessions: { title: 'The stolen-session corpus', needs: 'an import of session records' },
  machine_credentials: { title: 'The machine-credential corpus', needs: 'an import of machine_credential records' },
  identity_links: { title: 'The identity-link corpus', needs: 'an import of identity_link records' },
  cards: { title: 'The stolen-card corpus', needs: 'an import of card records' },
  victims: { title: 'The ransomware victim list', needs: 'the ransomware feed or an import of victim records' },
  chatter: { title: 'The exploit-chatter corpus', needs: 'an import of chatter records' },
  kits: { title: 'The scam-kit corpus', needs: 'an import of kit records' },
  warninglists: { title: "MISP's warning lists", needs: 'the warninglists feed' },
  kev: { title: 'CISA KEV', needs: 'the kev feed' },
  epss: { title: 'EPSS', needs: 'the epss feed' },
  attack: { title: 'MITRE ATT&CK', needs: 'the attack feed' },
  ofac: { title: 'The OFAC sanctions list', needs: 'the ofac feed' },
  mcp_servers: { title: "The MCP registry's synced list", needs: 'the mcp-registry feed' },
} satisfies Record<string, CorpusPartDefinition>

/** Something reached over the network. */
export type Provider = keyof typeof providerTable
/** Something read from our own corpus. */
export type CorpusPart = keyof typeof corpusTable
export type Source = Provider | CorpusPart

export const providers: Record<Provider, ProviderDefinition> = providerTable
export const corpusParts: Record<CorpusPart, CorpusPartDefinition> = corpusTable

export function isCorpusPart(source: string): source is CorpusPart {
  return source in corpusTable
}

export function getSourceTitle(source: Source): string {
  return (isCorpusPart(source) ? corpusParts[source] : providers[source]).title
}

/** Whether a source whose free terms forbid commercial use may be used here. */
export function mayUseNonCommercial(name: string, settings: Settings): boolean {
  return !isOn(settings.COMMERCIAL_USE) || isLicensed(name, settings)
}

/** What this deployment lacks to call the provider, or null. */
export function getProviderNeed(provider: Provider, settings: Settings): string | null {
  const { requires = [], nonCommercial, paidKey } = providers[provider]
  const missing: string[] = requires.filter((name) => !settings[name])
  if (nonCommercial && !(paidKey && settings[paidKey]) && !mayUseNonCommercial(provider, settings)) {
    missing.push(`${paidKey ? `${paidKey} or ` : ''}${provider} in LICENSED_SOURCES`)
  }
  return missing.length > 0 ? missing.join(' and ') : null
}

/** What an operator who may be selling answers should know of a provider that is in use, or null. */
export function getTermsWarning(provider: Provider, settings: Settings): string | null {
  const { resale, paidKey } = providers[provider]
  const isSettled = isOff(settings.COMMERCIAL_USE) || isLicensed(provider, settings) || (paidKey && settings[paidKey])
  if (!resale || isSettled || getProviderNeed(provider, settings)) return null
  const remedy = `${paidKey ? `set ${paidKey} or ` : ''}add ${provider} to LICENSED_SOURCES`
  return `Others report that ${resale}. It stays on. Once you have the right to use it, ${remedy}.`
}

function isLicensed(name: string, settings: Settings): boolean {
  return listSetting(settings.LICENSED_SOURCES?.toLowerCase()).includes(name)
}
