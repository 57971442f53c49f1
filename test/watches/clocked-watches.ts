// An entry for the watches' Worker, whose clock a test can move.
import app, { WatchesObject as Original } from '../../workers/watches/index.ts'

const { now } = Date
let ahead = 0
Date.now = () => now() + ahead

export default app

export class WatchesObject extends Original {
  constructor(state: DurableObjectState, env: any) {
    super(state, env)
    const setAlarm = state.storage.setAlarm.bind(state.storage)
    state.storage.setAlarm = (at) => setAlarm(Number(at) - ahead)
  }

  /** Its alarm rings only if it was set for the time that passes. */
  async pass(ms: number) {
    const at = await this.ctx.storage.getAlarm()
    const before = ahead
    ahead += ms
    await this.ctx.storage.setAlarm(at === null ? Number.MAX_SAFE_INTEGER / 1e3 : Math.max(at + before, Date.now()))
  }
}
