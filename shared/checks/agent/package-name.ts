import * as z from 'zod'

export interface PackageName {
  name: string
  version: string | undefined
}

const PACKAGE = /^((?:@?[a-z0-9][\w.-]*\/)?[a-z0-9][\w.-]*)(?:(?:@|==)([\w.+-]+))?$/i

/** An npm or PyPI package, perhaps with a version, or a server's name in the MCP registry. */
export const packageNameField = z
  .string()
  .trim()
  .max(300)
  .regex(PACKAGE, 'must be a package such as @scope/name or name@1.2.3, or a registry name such as com.example/name')
  .transform((text): PackageName => {
    const [, name = '', version = ''] = PACKAGE.exec(text) ?? []
    // A tag such as `latest` names no one version.
    return { name, version: /^\d/.test(version) ? version : undefined }
  })

/** As in `com.example/name`. An npm scope starts with `@`. */
export function isRegistryName(name: string): boolean {
  return name.includes('/') && !name.startsWith('@')
}
