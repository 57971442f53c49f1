import { splitDomain } from '../identifiers/domain.ts'
import type { RegisteredServer } from '../providers/mcp-registry.ts'

/** A name that a registered server goes by, in the form in which such names are compared. */
export type ServerKey = [kind: 'name' | 'package' | 'repository' | 'domain' | 'endpoint', key: string]

export function listServerKeys(server: RegisteredServer): ServerKey[] {
  const as = (kind: ServerKey[0], keys: string[]) => keys.filter(Boolean).map((key): ServerKey => [kind, key])
  return [
    ...as('name', [server.name.toLowerCase()]),
    ...as(
      'package',
      server.packages.map(({ identifier }) => foldPackage(identifier)),
    ),
    ...as('repository', listRepositories(server)),
    ...as('domain', listDomains(server)),
    ...as('endpoint', listEndpoints(server)),
  ]
}

export function listRepositories({ repository }: RegisteredServer): string[] {
  return repository ? [toEndpoint(repository)] : []
}

export function listDomains({ remotes }: RegisteredServer): string[] {
  return remotes.map((remote) => {
    const host = URL.parse(remote)?.hostname ?? ''
    return splitDomain(host, { privateSuffixes: true })?.registrable ?? host
  })
}

export function listEndpoints(server: RegisteredServer): string[] {
  return [...server.remotes.map(toEndpoint), ...listRepositories(server)]
}

/** PyPI takes these spellings for one name (PEP 503). npm does not, so there they are near misses. */
export function foldPackage(name: string): string {
  return name.toLowerCase().replace(/[._-]+/g, '-')
}

/** One server answers at its root, at `/mcp` and at `/sse` alike. */
export function toEndpoint(url: string): string {
  const { host = '', pathname = '' } = URL.parse(url) ?? {}
  return (host + pathname).toLowerCase().replace(/(\/mcp|\/sse|\.git)?\/*$/, '')
}
