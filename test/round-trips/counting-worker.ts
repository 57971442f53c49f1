// The metered Worker, with a header that says how many storage calls it had to make one after another.
import { sleep } from '../../shared/platform/time.ts'
import metered from '../../workers/metered/index.ts'

const STORAGE = ['ACCOUNTS', 'CORPUS', 'CACHE', 'JOBS', 'TILLS', 'BUDGETS']
/** These only build an object. Every other method is a round trip. */
const BUILDERS = ['prepare', 'bind', 'getByName']
/** As at the edge, a trip is far slower than the code between two trips. */
const LATENCY_MS = 200

export default {
  async fetch(request: Request, env: any, context: ExecutionContext) {
    let finished = 0
    const watch = (target: any): any =>
      new Proxy(target, {
        get(_, name: string) {
          if (typeof target[name] !== 'function') return target[name]
          if (BUILDERS.includes(name)) return (...args: unknown[]) => watch(target[name](...args))
          return async (...args: unknown[]) => {
            const depth = finished + 1
            const [result] = await Promise.all([target[name](...args), sleep(LATENCY_MS)])
            finished = Math.max(finished, depth)
            return result
          }
        },
      })
    const watched = Object.fromEntries(STORAGE.map((name) => [name, watch(env[name])]))
    const response = await metered.fetch(request, { ...env, ...watched }, context)
    response.headers.set('x-round-trips', String(finished))
    return response
  },
}
