import {
  foldPackage,
  listDomains,
  listEndpoints,
  listRepositories,
  type ServerKey,
  toEndpoint,
} from '../../corpus/mcp-keys.ts'
import { splitDomain } from '../../identifiers/domain.ts'
import type { RegisteredServer } from '../../providers/mcp-registry.ts'
import { isRegistryName } from './package-name.ts'

/** What was asked about, in the terms of the MCP registry. */
export interface RegistrySubject {
  /** What the synced list holds it under. Near misses of the first are of interest too. */
  keys: [ServerKey, ...ServerKey[]]
  /** Words that its registered name is likely to hold, the most telling first. */
  words: string[]
  isListedAs(server: RegisteredServer): boolean
  /** The name that an imitator would vary, and a server's names of the same kind. Null where there is none. */
  identity: string | null
  getIdentities(server: RegisteredServer): string[]
}

const CODE_HOSTS = ['github.com', 'gitlab.com', 'bitbucket.org', 'codeberg.org']
const GENERIC_WORD = /^(mcp|server|servers|tool|tools|api|sse|the)$/
const COMMON_LABEL = /^(io|com|github)$/
const SHORTEST_PART = 3

export function describePackage(packageName: string): RegistrySubject {
  const name = packageName.toLowerCase()
  const [base = '', owner = ''] = name.replace('@', '').split('/').reverse()
  const getIdentities = (server: RegisteredServer) =>
    isRegistryName(name)
      ? [server.name.toLowerCase()]
      : server.packages.map(({ registryType, identifier }) =>
          registryType === 'pypi' && foldPackage(identifier) === foldPackage(name) ? name : identifier.toLowerCase(),
        )
  return {
    keys: [isRegistryName(name) ? ['name', name] : ['package', foldPackage(name)]],
    words: [getStem(base) || base, owner],
    identity: name,
    getIdentities,
    isListedAs: (server) => getIdentities(server).includes(name),
  }
}

export function describeUrl(url: string): RegistrySubject {
  const { hostname, pathname } = new URL(url)
  const [owner = '', repository = ''] = pathname.toLowerCase().split('/').slice(1)
  const endpoint = toEndpoint(url)
  const isCode = CODE_HOSTS.includes(hostname)
  const domain = splitDomain(hostname, { privateSuffixes: true })
  return {
    keys: [isCode ? ['repository', endpoint] : ['domain', domain?.registrable ?? hostname], ['endpoint', endpoint]],
    words: isCode
      ? [getStem(repository.replace(/\.git$/, '')) || owner || hostname, owner]
      : [getStem(domain?.label ?? '') || (domain?.label ?? hostname), getStem(domain?.subdomain ?? '')],
    identity: isCode ? endpoint : (domain?.registrable ?? null),
    getIdentities: isCode ? listRepositories : listDomains,
    isListedAs: (server) => listEndpoints(server).includes(endpoint),
  }
}

/**
 * The registry finds names by substring only. One slip of the keyboard leaves one half of a word whole (the middle
 * letter is in neither, or a swap there would spoil both), so searching for the halves finds what is imitated.
 */
export function listSearchTerms({ words }: RegistrySubject): string[] {
  const [first = ''] = words
  const middle = Math.floor(first.length / 2)
  const parts = [first.slice(0, middle), first.slice(middle + 1)]
  const shortHalves = [first.slice(0, SHORTEST_PART), first.slice(-SHORTEST_PART)]
  const halves = parts.every((part) => part.length >= SHORTEST_PART) ? parts : shortHalves
  return [...new Set([...words, ...halves])].filter(Boolean)
}

/** The longest word that says something: `weather` of `mcp-server-weather`. */
function getStem(name: string): string {
  const words = name.split(/[._-]/).filter((word) => !GENERIC_WORD.test(word) && word !== 'www')
  return words.toSorted((a, b) => b.length - a.length)[0] ?? ''
}

/** How long a name is without the words that most names have. */
export function measureOwnPart(name: string): number {
  return name
    .split(/[./@_-]/)
    .filter((word) => !GENERIC_WORD.test(word) && !COMMON_LABEL.test(word))
    .join('').length
}
