/** A part of the connections: at most `width` requests under this name run at once. */
export interface Lane {
  name: string
  width: number
}

/** What a task returns to give up its connection, and be run again after a rest. */
export class NotYet {
  readonly waitMs: number

  constructor(waitMs: number) {
    this.waitMs = waitMs
  }
}

export interface Scheduler {
  /** Runs the task once a connection is free, its lanes have room and its source is not resting. */
  run<T>(source: string, lanes: Lane[], task: () => Promise<T | NotYet>): Promise<T>
}

interface Ticket {
  source: string
  lanes: Lane[]
  start(): void
}

/**
 * Shares one invocation's connections. A free one goes to the source that holds the fewest, and within a source to the
 * request that came first. A source that waits for its budget rests as a whole, and holds none.
 */
export function createScheduler(connections: number): Scheduler {
  /** In the order of arrival. A ticket keeps its place until its task is done. */
  const tickets = new Set<Ticket>()
  const running = new Set<Ticket>()
  const rests = new Set<{ source: string }>()

  const countRunning = (fits: (ticket: Ticket) => boolean) => [...running].filter(fits).length
  const hasRoom = ({ name, width }: Lane) => countRunning(({ lanes }) => lanes.some((one) => one.name === name)) < width

  const chooseNext = () => {
    const resting = new Set([...rests].map(({ source }) => source))
    let best: { ticket: Ticket; held: number } | undefined
    for (const ticket of tickets) {
      if (running.has(ticket) || resting.has(ticket.source) || !ticket.lanes.every(hasRoom)) continue
      const held = countRunning(({ source }) => source === ticket.source)
      if (!best || held < best.held) best = { ticket, held }
    }
    return best?.ticket
  }

  const dispatch = () => {
    while (running.size < connections) {
      const ticket = chooseNext()
      if (!ticket) return
      running.add(ticket)
      ticket.start()
    }
  }

  const rest = (source: string, ms: number) => {
    const one = { source }
    rests.add(one)
    setTimeout(() => {
      rests.delete(one)
      dispatch()
    }, ms)
  }

  return {
    async run(source, lanes, task) {
      const ticket: Ticket = { source, lanes, start() {} }
      tickets.add(ticket)
      try {
        for (;;) {
          await new Promise<void>((resolve) => {
            ticket.start = resolve
            dispatch()
          })
          const result = await task()
          if (!(result instanceof NotYet)) return result
          rest(source, result.waitMs)
          running.delete(ticket)
        }
      } finally {
        running.delete(ticket)
        tickets.delete(ticket)
        dispatch()
      }
    },
  }
}
