import { MINUTE } from '../../shared/platform/time.ts'
import { UsageError } from '../usage-error.ts'
import type { Environment, Wrangler } from './wrangler.ts'

/** One account in Cloudflare's API, for what wrangler prints only as prose. Paths start below the account. */
export interface Cloudflare {
  accountId: string
  send<Result>(method: 'GET' | 'POST' | 'DELETE', path: string, body?: object): Promise<Result>
  /** Null for a Worker or a workers.dev subdomain that does not exist. */
  find<Result>(path: string): Promise<Result | null>
  list<Item>(path: string): Promise<Item[]>
  query<Row>(databaseId: string, sql: string, params?: string[]): Promise<Row[]>
}

/** Every row of a table, or none if no migration has made it yet. */
export async function readTable<Row>(cloudflare: Cloudflare, databaseId: string, table: string): Promise<Row[]> {
  const found = await cloudflare.query(databaseId, 'SELECT name FROM sqlite_master WHERE name = ?', [table])
  return found.length === 0 ? [] : cloudflare.query<Row>(databaseId, `SELECT * FROM ${table}`)
}

interface Envelope<Result> {
  success?: boolean
  result: Result
  errors?: { code: number; message: string }[]
  result_info?: { total_pages?: number }
}

const NOT_FOUND = 10007
const PAGE_SIZE = 50

/** Signs in as wrangler does: by `CLOUDFLARE_API_TOKEN`, or else by an earlier `wrangler login`. */
export async function connect(wrangler: Wrangler, environment: Environment, signal?: AbortSignal): Promise<Cloudflare> {
  const base = environment.CLOUDFLARE_API_BASE_URL || 'https://api.cloudflare.com/client/v4'
  const credentials = await getCredentials(wrangler, environment)

  async function ask<Result>(method: string, path: string, body?: object, allowed?: number): Promise<Envelope<Result>> {
    const response = await fetch(base + path, {
      method,
      headers: { ...credentials, 'content-type': 'application/json' },
      body: body && JSON.stringify(body),
      signal: AbortSignal.any([AbortSignal.timeout(MINUTE), ...(signal ? [signal] : [])]),
    }).catch(() => {
      signal?.throwIfAborted()
      throw new UsageError(`Cloudflare's API at ${base} did not answer.`)
    })
    const reply = (await response.json().catch(() => ({}))) as Envelope<Result>
    if (reply.success || reply.errors?.some(({ code }) => code === allowed)) return reply
    const causes = reply.errors?.map(({ code, message }) => `${message} (${code})`).join('; ') || 'no reason given'
    throw new UsageError(`Cloudflare answered ${response.status} to ${method} ${path}: ${causes}`)
  }

  async function list<Item>(path: string): Promise<Item[]> {
    const items: Item[] = []
    for (let page = 1; ; page++) {
      const { result, result_info } = await ask<Item[] | null>('GET', `${path}?page=${page}&per_page=${PAGE_SIZE}`)
      items.push(...(result ?? []))
      const pages = result_info?.total_pages
      if (pages === undefined ? (result?.length ?? 0) < PAGE_SIZE : page >= pages) return items
    }
  }

  const accountId = environment.CLOUDFLARE_ACCOUNT_ID || chooseAccount(await list('/accounts'))
  if (!/^\w+$/.test(accountId))
    throw new UsageError('CLOUDFLARE_ACCOUNT_ID must be the id of an account, not its name.')
  const account = `/accounts/${accountId}`
  const send: Cloudflare['send'] = async <Result>(method: string, path: string, body?: object) =>
    (await ask<Result>(method, account + path, body)).result

  return {
    accountId,
    send,
    find: async <Result>(path: string) =>
      (await ask<Result>('GET', account + path, undefined, NOT_FOUND)).result ?? null,
    list: (path) => list(account + path),
    async query<Row>(databaseId: string, sql: string, params: string[] = []) {
      const answers = await send<{ results: Row[] }[]>('POST', `/d1/database/${databaseId}/query`, { sql, params })
      return answers.flatMap(({ results }) => results)
    },
  }
}

async function getCredentials(wrangler: Wrangler, environment: Environment): Promise<Record<string, string>> {
  if (environment.CLOUDFLARE_API_TOKEN) return { authorization: `Bearer ${environment.CLOUDFLARE_API_TOKEN}` }
  const printed = await wrangler.run(['auth', 'token', '--json']).catch((error) => {
    if (!/not logged in/i.test(String(error))) throw error
    throw new UsageError('Sign in to Cloudflare first: run `npx wrangler login`, or set CLOUDFLARE_API_TOKEN.')
  })
  const { token, key, email } = JSON.parse(printed.slice(printed.indexOf('{')))
  return token ? { authorization: `Bearer ${token}` } : { 'x-auth-key': key, 'x-auth-email': email }
}

function chooseAccount(accounts: { id: string; name: string }[]): string {
  const [only, another] = accounts
  if (only && !another) return only.id
  const choices = accounts.map(({ id, name }) => `\n  ${id}  ${name}`).join('')
  throw new UsageError(`Set CLOUDFLARE_ACCOUNT_ID to the account to deploy to.${choices}`)
}
