import jobs from '../../../workers/jobs/index.ts'
import { makeFaulty } from './faulty-env.ts'

export default {
  queue: (batch: any, env: object) => jobs.queue(batch, makeFaulty(env)),
  scheduled: (controller: any, env: object) => jobs.scheduled(controller, makeFaulty(env)),
}
