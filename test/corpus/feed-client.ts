import { readdirSync, readFileSync } from 'node:fs'
import { Ajv2020 } from 'ajv/dist/2020.js'
import { getSharedPath } from '../support/shared-data.ts'
import type { Stack } from '../support/stack.ts'

export const TAXII_TYPE = 'application/taxii+json;version=2.1'
export const COLLECTION = '/v1/intel/taxii/collections/iocs/'

export type Subscriber = Awaited<ReturnType<typeof subscribe>>

/** A customer on an intelligence plan, who reads the feeds. */
export async function subscribe(stack: Stack) {
  const { key } = await stack.createCustomer({ plan: 'intel_499' })

  async function get(path: string, headers: object = { authorization: `Bearer ${key}` }, method = 'GET') {
    const response = await fetch(new URL(path, stack.url), { method, headers: { accept: TAXII_TYPE, ...headers } })
    return { status: response.status, headers: response.headers, body: (await response.json()) as any }
  }

  const getObjects = (query: Record<string, string> = {}) => get(`${COLLECTION}objects/?${new URLSearchParams(query)}`)

  /** A reader that gives, at each call, the objects added since its last one. It starts at the present end. */
  async function follow() {
    let after = '2000-01-01T00:00:00Z'
    const poll = async (): Promise<any[]> => {
      const { body, headers } = await getObjects({ added_after: after })
      after = headers.get('x-taxii-date-added-last') ?? after
      return body.more ? [...body.objects, ...(await poll())] : body.objects
    }
    await poll()
    return poll
  }

  const search = (filters: unknown, query = '') =>
    stack.post(`/v1/intel/misp/attributes/restSearch${query}`, filters, { authorization: key })

  const searchEvents = (filters: unknown) =>
    stack.post('/v1/intel/misp/events/restSearch', filters, { authorization: key })

  async function getList(file: string, headers = {}) {
    const authorization = `Basic ${btoa(`firewall:${key}`)}`
    const response = await fetch(`${stack.url}/v1/intel/lists/${file}`, { headers: { authorization, ...headers } })
    return { status: response.status, headers: response.headers, body: await response.text() }
  }

  return { key, get, getObjects, follow, search, searchEvents, getList }
}

export function compileOasisIndicatorSchema() {
  const folder = getSharedPath('protocols/stix2-schemas/')
  const ajv = new Ajv2020({ strict: false, validateFormats: false, unicodeRegExp: false })
  for (const file of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
    if (file.endsWith('.json')) ajv.addSchema(JSON.parse(readFileSync(new URL(file, folder), 'utf8')), file)
  }
  return ajv.compile({ $ref: 'sdos/indicator.json' })
}
