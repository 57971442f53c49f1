import * as objects from '../../../durable-objects/index.ts'
import { makeFaulty } from './faulty-env.ts'
import { getWeather, refreshWeather, tell } from './weather.ts'

export * from '../../../durable-objects/index.ts'
export default objects.default

/** An object may also lose its memory between a write and its reply, as it does when its machine fails. */
function makeFragile(state: DurableObjectState, env: object, name: string) {
  return makeFaulty(env, () => {
    const { random, faultRate } = getWeather()
    if (!random.chance(faultRate / 3)) return
    tell({ fault: `${name} reset at work` })
    state.abort('Injected: reset')
  })
}

export class TillObject extends objects.TillObject {
  constructor(state: DurableObjectState, env: object) {
    super(state, makeFragile(state, env, 'till'))
  }

  override async countHolds(): Promise<number> {
    const { clockAheadMs } = await refreshWeather(this.env as any)
    const { now } = Date
    Date.now = () => now() + clockAheadMs
    const counting = super.countHolds()
    Date.now = now
    return counting
  }
}

export class WebhookObject extends objects.WebhookObject {
  constructor(state: DurableObjectState, env: object) {
    super(state, makeFragile(state, env, 'webhook object'))
  }
}
