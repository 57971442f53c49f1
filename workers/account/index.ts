import { createApp } from '../../shared/http/app.ts'
import { routes } from './routes.ts'

export default createApp(routes)
