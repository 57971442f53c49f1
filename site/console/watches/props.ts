import type { Watch } from '../../../client/index.ts'
import type { CustomerApi } from '../api.ts'

export interface WatchProps {
  api: CustomerApi
  watch: Watch
  onChange(): void
}
