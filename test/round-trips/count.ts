import type { Build } from '../../cli/runtime/build.ts'
import { cast } from '../../simulator/cast.ts'
import { replaceWorker } from '../support/replace-worker.ts'
import { startStack } from '../support/stack.ts'

/** Sequential storage round trips of a breach call. A cold isolate knows neither the key nor the verdict. */
export async function countRoundTrips(build: Build) {
  const stack = await startStack(await replaceWorker(build, 'redshank-metered', 'test/round-trips/counting-worker.ts'))
  try {
    const customer = await stack.createCustomer()
    const call = async (headers = {}) =>
      Number((await customer.check('breach', { email: cast.exposedEmail }, headers)).headers.get('x-round-trips'))
    const miss = await call()
    await stack.restart()
    return { miss, coldHit: await call({ 'idempotency-key': 'k' }), warmHit: await call() }
  } finally {
    await stack.stop()
  }
}
