export { type CheckOptions, type Client, type ClientOptions, createClient, type WaitOptions } from './client.ts'
export { RedshankError } from './error.ts'
export { getOutcome } from './outcome.ts'
export type * from './types.ts'
