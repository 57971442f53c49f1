import { routes } from '../../../workers/account/routes.ts'
import { serveFaultily } from './surface.ts'

export default serveFaultily(routes)
