import { routes } from '../../../workers/metered/routes.ts'
import { serveFaultily } from './surface.ts'

export default serveFaultily(routes)
