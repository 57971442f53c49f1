/** Another seed tries other input, and a larger scale more of it. */
const SEED = Number(process.env.FUZZ_SEED ?? 1)
const SCALE = Number(process.env.FUZZ_SCALE ?? 1)
if (!Number.isInteger(SEED) || !(SCALE > 0))
  throw new Error('FUZZ_SEED must be a whole number, and FUZZ_SCALE above 0.')

export const TIMEOUT = 180_000 * Math.max(SCALE, 1)

export const scale = (count: number) => Math.ceil(count * SCALE)

/** For fast-check. Each name gets input of its own, which does not depend on what else is run. */
export function runs(name: string, count: number) {
  const seed = [...name].reduce((hash, letter) => Math.imul(hash, 31) + letter.charCodeAt(0), SEED) | 0
  return { seed, numRuns: scale(count) }
}
