import { Agent, request } from 'node:http'

export interface Load {
  calls: number
  perSecond: number
  p50: number
  p99: number
}

const CONNECTIONS = 64

/** Keeps every connection busy for a time, taking the keys in turn. Any answer but 200 ends the benchmark. */
export async function applyLoad(url: string, keys: string[], body: string, seconds: number): Promise<Load> {
  const agent = new Agent({ keepAlive: true })
  const latencies: number[] = []
  let turn = 0
  const call = () =>
    new Promise<void>((resolve, reject) => {
      const headers = { 'x-rs-api-key': keys[turn++ % keys.length] }
      request(url, { method: 'POST', agent, headers }, (response) => {
        if (response.statusCode !== 200) reject(new Error(`${url} answered ${response.statusCode}`))
        response.resume().on('end', resolve)
      })
        .on('error', reject)
        .end(body)
    })

  const start = performance.now()
  const connection = async () => {
    for (let sent = start; sent < start + seconds * 1000; sent = performance.now()) {
      await call()
      latencies.push(performance.now() - sent)
    }
  }
  await Promise.all(Array.from({ length: CONNECTIONS }, connection))
  const elapsed = (performance.now() - start) / 1000
  agent.destroy()

  latencies.sort((a, b) => a - b)
  const percentile = (share: number) => latencies[Math.floor(latencies.length * share)] ?? Number.NaN
  return { calls: latencies.length, perSecond: latencies.length / elapsed, p50: percentile(0.5), p99: percentile(0.99) }
}
