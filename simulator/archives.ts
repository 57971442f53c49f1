import { gzipSync } from 'node:zlib'
import { zipSync } from 'fflate'
import { packTar } from 'modern-tar'

/** Contents by path. */
export type Files = Record<string, string | Uint8Array>

function toEntries(files: Files, folder: string): [string, Uint8Array][] {
  return Object.entries(files).map(([path, body]) => [
    folder + path,
    typeof body === 'string' ? new TextEncoder().encode(body) : body,
  ])
}

export async function packTarball(files: Files, folder = ''): Promise<Uint8Array> {
  const entries = toEntries(files, folder).map(([name, body]) => ({ header: { name, size: body.length }, body }))
  return gzipSync(await packTar(entries))
}

export function packZip(files: Files): Uint8Array {
  return zipSync(Object.fromEntries(toEntries(files, '')))
}
