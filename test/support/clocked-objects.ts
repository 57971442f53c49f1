// An entry for the Worker of the Durable Objects, whose clock a test can move. Alarms still ring by the real one.
import * as objects from '../../durable-objects/index.ts'

export * from '../../durable-objects/index.ts'

const { now } = Date

export default {
  fetch(request: Request) {
    const ahead = Number(new URL(request.url).searchParams.get('ahead'))
    Date.now = () => now() + ahead
    return new Response()
  },
}

export class ScanObject extends objects.ScanObject {
  getAlarm() {
    return this.ctx.storage.getAlarm()
  }

  ring() {
    return this.ctx.storage.setAlarm(now())
  }

  countStored() {
    return [...this.ctx.storage.kv.list()].length
  }
}
