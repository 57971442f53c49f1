import { routes } from '../../../workers/agent/routes.ts'
import { serveFaultily } from './surface.ts'

export default serveFaultily(routes)
