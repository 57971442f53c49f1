import type { Settings } from '../shared/platform/settings.ts'

/** One provider's side of the wire. Each file in `providers/` exports one or more, and is found by itself. */
export interface SimulatedProvider<State = unknown> {
  /** The name that faults and the request log use: the product's name for the source, or a feed's. */
  source: string
  /** What it serves, as `host/path` prefixes. The longest match among all providers wins. */
  prefixes: string[]
  /** The settings with which the service is accepted here. Make credentials at run time. */
  settings?: Settings
  /** Data of one running simulator, which a test may change through `simulator.state(provider)`. */
  createState?(): State
  /** `request.url` is the provider's real address. */
  handle(request: Request, state: State): Response | Promise<Response>
}

export function defineProvider<State = undefined>(provider: SimulatedProvider<State>): SimulatedProvider<State> {
  return provider
}
