import type { RegisteredServer } from '../../providers/mcp-registry.ts'
import { type Advisory, isMalware, type PackageQuery } from '../../providers/osv.ts'
import type { Finding } from './finding.ts'
import { isRegistryName, type PackageName } from './package-name.ts'

const ECOSYSTEMS = new Map<string, PackageQuery['ecosystem']>([
  ['npm', 'npm'],
  ['pypi', 'PyPI'],
])
const IDS_NAMED = 5

/** What to ask OSV. A bare name may be from either ecosystem, and only the caller knows which they would install. */
export function listPackageQueries(
  { name, version }: PackageName,
  ecosystem: string | null | undefined,
  listings: RegisteredServer[],
): PackageQuery[] {
  const types = ecosystem ? [ecosystem] : name.startsWith('@') ? ['npm'] : ['npm', 'pypi']
  const packages = isRegistryName(name)
    ? listings.flatMap((listing) => listing.packages)
    : types.map((registryType) => ({ registryType, identifier: name }))
  return packages.flatMap(({ registryType, identifier }) => {
    const known = ECOSYSTEMS.get(registryType)
    return known ? [{ ecosystem: known, name: identifier, version }] : []
  })
}

export function describeAdvisories(advisories: Advisory[]): Finding[] {
  const byPackage = Map.groupBy(advisories, ({ ecosystem, name }) => `the ${ecosystem} package ${name}`)
  return [...byPackage].flatMap(([subject, list]): Finding[] => {
    const version = list[0]?.version
    const ids = list.map(({ id }) => id)
    const malware = ids.filter(isMalware)
    if (malware.length > 0) {
      const versions = version ? `version ${version}` : 'at least one version'
      const detail = `OSV lists ${versions} of ${subject} as malicious (${nameSome(malware)}).`
      return [{ type: 'malicious_package', severity: 'CRITICAL', detail }]
    }
    // Without a version, most advisories are of faults long mended.
    if (!version) return []
    const detail = `OSV lists vulnerabilities in version ${version} of ${subject} (${nameSome(ids)}).`
    return [{ type: 'vulnerable_package', severity: 'MEDIUM', detail }]
  })
}

function nameSome(ids: string[]): string {
  const more = ids.length > IDS_NAMED ? ` and ${ids.length - IDS_NAMED} more` : ''
  return ids.slice(0, IDS_NAMED).join(', ') + more
}
