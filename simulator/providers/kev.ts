import { cast } from '../cast.ts'
import { defineFileFeed } from '../feed-file.ts'

export const KEV_FILE = 'www.cisa.gov/sites/default/files/feeds/known_exploited_vulnerabilities.json'
export const KEV_MIRROR = 'raw.githubusercontent.com/cisagov/kev-data/develop/known_exploited_vulnerabilities.json'

const entry = (cveID: string, vendorProject: string, product: string, dateAdded: string, use: string) => ({
  cveID,
  vendorProject,
  product,
  vulnerabilityName: `${vendorProject} ${product} Remote Code Execution Vulnerability`,
  dateAdded,
  shortDescription: `A simulated entry: ${product} lets a remote attacker run code.`,
  requiredAction: 'Apply the update.',
  dueDate: dateAdded,
  knownRansomwareCampaignUse: use,
  notes: '',
  cwes: [],
})

const vulnerabilities = [
  entry('CVE-2099-1002', 'Wader Networks', 'Tide Gateway', '2025-03-04', 'Unknown'),
  entry('CVE-2099-1001', 'Wader Networks', 'Mudflat VPN', '2024-06-11', 'Unknown'),
  entry(cast.exploitedCve, 'Apache', cast.exploitedProduct, '2021-12-10', 'Known'),
]

const catalogue = JSON.stringify({ catalogVersion: '2025.03.04', count: vulnerabilities.length, vulnerabilities })

export const kevFeed = defineFileFeed('kev', [KEV_FILE, KEV_MIRROR], () => ({
  [KEV_FILE]: catalogue,
  [KEV_MIRROR]: catalogue,
}))
