import { UsageError } from './usage-error.ts'

/** Calls one of the operator's routes and returns its `data`. */
export type Admin = <Data = Record<string, unknown>>(route: string, body?: object) => Promise<Data>

export function createAdmin(url: string, token: string): Admin {
  return async <Data>(route: string, body: object = {}) => {
    const request = { method: 'POST', headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(body) }
    const response = await fetch(`${url}/v1/admin/${route}`, request).catch(() => {
      throw new UsageError(`Nothing answers at ${url}. Is the service running?`)
    })
    const reply = (await response.json().catch(() => ({}))) as { data?: Data; error?: string }
    if (!reply.data)
      throw new UsageError(reply.error ?? `${url} answered ${response.status}, and not as Redshank does.`)
    return reply.data
  }
}
