import * as objects from '../../../durable-objects/index.ts'
import { makeFragile } from './faulty-env.ts'
import { refreshWeather } from './weather.ts'

export * from '../../../durable-objects/index.ts'
export default objects.default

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
