import app, { WatchesObject as Original } from '../../../workers/watches/index.ts'
import { makeFragile } from './faulty-env.ts'

export default app

export class WatchesObject extends Original {
  constructor(state: DurableObjectState, env: object) {
    super(state, makeFragile(state, env, 'watch object'))
  }
}
