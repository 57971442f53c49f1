import type { Customer, Stack } from '../support/stack.ts'

/** With nothing to spend, the watch makes no sweep, so every finding is the stream's. */
export async function watchBrands(customer: Customer, subjects: string[], options: object = {}) {
  const request = { checks: ['domain'], subjects, monthly_limit_usd: 0, ...options }
  const { status, body, data } = await customer.post('/v1/watches/create', request)
  if (status !== 200) throw new Error(body.error)
  const post = async (path: string, more = {}) => (await customer.post(path, { watch_id: data.watch_id, ...more })).data

  async function findings(cursor?: string): Promise<any[]> {
    const page = await post('/v1/findings/list', { limit: 1000, cursor })
    return [...page.findings, ...(page.next_cursor ? await findings(page.next_cursor) : [])]
  }
  return {
    post,
    findings,
    hosts: async () => (await findings()).map(({ evidence }) => evidence.domain).sort(),
    remove: () => post('/v1/watches/delete'),
  }
}

export async function getLogStatus(stack: Stack, name: string) {
  return (await stack.admin('status')).ct_logs.find(({ url }: any) => url.endsWith(`/${name}/`))
}
