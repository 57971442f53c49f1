import payg from '../../../workers/payg/index.ts'
import { makeFaulty } from './faulty-env.ts'

export default {
  fetch: (request: any, env: object, context: any) => payg.fetch(request, makeFaulty(env), context),
  scheduled: (controller: any, env: object) => payg.scheduled(controller, makeFaulty(env)),
}
