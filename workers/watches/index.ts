import { createApp } from '../../shared/http/app.ts'
import { routes } from './routes.ts'

// It runs checks, so it is not among the other objects: a sweep must not share the tills' memory and thread.
export { WatchesObject } from './watches-object.ts'

export default createApp(routes)
