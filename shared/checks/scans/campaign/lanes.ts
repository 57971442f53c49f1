import pLimit, { type LimitFunction } from 'p-limit'
import type { Egress, OutboundRequest } from '../../../egress/egress.ts'

const PER_HOST = 2
const PER_SOURCE = 4

/** The same way out, on which no host or source can take all six connections while it hangs. */
export function shareConnections(egress: Egress, lanes = new Map<string, LimitFunction>()): Egress {
  const getLane = (name: string, width: number) => {
    const lane = lanes.get(name) ?? pLimit(width)
    lanes.set(name, lane)
    return lane
  }
  const inLane = <T>({ source, url }: OutboundRequest, send: () => Promise<T>) =>
    getLane(`${source} ${new URL(url).host}`, PER_HOST)(() => getLane(source, PER_SOURCE)(send))
  return {
    throttled: egress.throttled,
    request: (request) => inLane(request, () => egress.request(request)),
    stream: (request, consume) => inLane(request, () => egress.stream(request, consume)),
    until: (deadline) => shareConnections(egress.until(deadline), lanes),
  }
}
