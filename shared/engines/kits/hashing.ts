const BANDS = 48
const ROWS = 3

/** 32 bits of FNV-1a, mixed. For similarity only: ids are SHA-256. */
export function hashText(text: string): number {
  let hash = 0x811c9dc5
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193)
  return mix(hash)
}

/** MurmurHash3's finaliser. */
function mix(value: number): number {
  let hash = Math.imul(value ^ (value >>> 16), 0x85ebca6b)
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35)
  return (hash ^ (hash >>> 16)) >>> 0
}

/** The hash of every run of `width` tokens. */
export function hashRuns(tokens: (string | number)[], width: number): number[] {
  return tokens.slice(width - 1).map((_, start) => hashText(tokens.slice(start, start + width).join(' ')))
}

/** The smallest distinct hashes: a sample that any two similar sets draw alike. */
export function sample(hashes: number[], size: number): number[] {
  return [...new Set(hashes)].sort((a, b) => a - b).slice(0, size)
}

/** MinHash bands. Two sets with Jaccard similarity J share at least one with a chance of 1 - (1 - J³)⁴⁸. */
export function getBands(features: number[]): number[] {
  const minima = Array.from({ length: BANDS * ROWS }, (_, row) => {
    const seed = mix(row + 1)
    return features.reduce((least, feature) => Math.min(least, mix(feature ^ seed)), Number.POSITIVE_INFINITY)
  })
  return Array.from({ length: BANDS }, (_, band) => hashText(`${band} ${minima.slice(band * ROWS, (band + 1) * ROWS)}`))
}
