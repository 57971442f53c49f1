// Hosts that published lists hold by mistake, again and again.

const hosts = (text: string) => new Set(text.split(/\s+/))

/** Reports link to these for a sample or for background. */
const RESEARCH_SITES = hosts(
  `abuse.ch abuseipdb.com any.run attack.mitre.org censys.io hybrid-analysis.com joesandbox.com
  malpedia.caad.fkie.fraunhofer.de malware-traffic-analysis.net nvd.nist.gov otx.alienvault.com shodan.io tria.ge
  urlscan.io virustotal.com`,
)

/** Malware asks these for its own address, as other programs do, so they turn up in records of its traffic. */
const ADDRESS_SERVICES = hosts(
  `api.ip.sb api.myip.com checkip.amazonaws.com checkip.dyndns.com checkip.dyndns.org freegeoip.app geoplugin.net
  icanhazip.com ident.me ifconfig.co ifconfig.me ip-api.com ipapi.co ipecho.net ipify.org ipinfo.io ipwho.is
  myexternalip.com myip.opendns.com reallyfreegeoip.org whatismyipaddress.com wtfismyip.com`,
)

/** Why a host in lower case, and any page on it, is no indicator. Null for any other host. */
export function describeBystander(host: string): string | null {
  for (let name = host.slice(-253); name.includes('.'); name = name.slice(name.indexOf('.') + 1)) {
    if (RESEARCH_SITES.has(name)) return 'on a site for malware research'
    if (ADDRESS_SERVICES.has(name)) return 'a public service that tells a caller its address'
  }
  return null
}
