import { type Client, type ClientOptions, createClient } from '../client/index.ts'
import { type Admin, createAdmin } from './admin.ts'
import { readEnvironment } from './runtime/settings.ts'
import { DEFAULT_STATE_DIR, readState } from './runtime/state.ts'
import { UsageError } from './usage-error.ts'

const DEFAULT_URL = 'http://127.0.0.1:8787'

/** The options of every command that calls the service. */
export interface ServiceFlags {
  url?: string
  state?: string
  json?: boolean
}

export interface CustomerFlags extends ServiceFlags {
  key?: string
}

export function findService({ url, state }: ServiceFlags): string {
  const given = url ?? (readEnvironment().REDSHANK_URL?.trim() || readState(state ?? DEFAULT_STATE_DIR).url)
  if (given === undefined && state !== undefined)
    throw new UsageError(`No service has run with the state folder ${state}. Check --state, or give --url.`)
  const parsed = URL.parse(given ?? DEFAULT_URL)
  if (!parsed || !/^https?:$/.test(parsed.protocol))
    throw new UsageError(`The service's address must be an http or https URL, such as ${DEFAULT_URL}.`)
  return (parsed.origin + parsed.pathname).replace(/\/+$/, '')
}

function findApiKey({ key }: CustomerFlags): string | undefined {
  return (key ?? readEnvironment().REDSHANK_API_KEY)?.trim().replace(/[^!-~]/g, '?')
}

export function requireApiKey(flags: CustomerFlags): void {
  if (!findApiKey(flags))
    throw new UsageError('Give an API key with --key or REDSHANK_API_KEY. `redshank start` prints one.')
}

/** It has no key if none was given, which is enough to list the checks. */
export function connectAsCustomer(flags: CustomerFlags, options: Partial<ClientOptions> = {}): Client {
  return createClient({ ...options, baseUrl: findService(flags), apiKey: findApiKey(flags) })
}

export function connectWithKey(flags: CustomerFlags): Client {
  requireApiKey(flags)
  return connectAsCustomer(flags)
}

export function connectAsOperator(flags: ServiceFlags): Admin {
  const url = findService(flags)
  const stateDir = flags.state ?? DEFAULT_STATE_DIR
  const state = readState(stateDir)
  // The folder's token belongs to the folder's service, and goes nowhere else.
  const token = readEnvironment().ADMIN_TOKEN?.trim() || (state.url === url && state.ADMIN_TOKEN)
  if (token) return createAdmin(url, token)
  const advice = state.ADMIN_TOKEN
    ? `The token in ${stateDir} is only for ${state.url ?? 'its own service'}.`
    : 'For a local service, give its folder with --state.'
  throw new UsageError(`There is no admin token for ${url}. Set ADMIN_TOKEN in the environment or .env. ${advice}`)
}
