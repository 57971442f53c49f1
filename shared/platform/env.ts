import type { Settings } from './settings.ts'

/** A Durable Object namespace, seen through the interface that its class implements. */
export interface ObjectNamespace<Stub> {
  getByName(name: string): Stub
}

/**
 * What a Worker is given. Each has only the bindings that its wrangler.toml lists. A Durable Object or service
 * binding is declared by the module that calls it, with `declare module`.
 */
export interface Env extends Settings {
  ACCOUNTS: D1Database
  CORPUS: D1Database
  CACHE: KVNamespace
  JOBS: Queue<Job>
  METERED: Fetcher
}

/** Queue messages by type. The module that sends one declares it here, with `declare module`. */
// biome-ignore lint/suspicious/noEmptyInterface: filled by declaration merging
export interface JobTypes {}

export type Job<Type extends keyof JobTypes = keyof JobTypes> = { [T in Type]: { type: T } & JobTypes[T] }[Type]

export type WaitUntil = (work: Promise<unknown>) => void
