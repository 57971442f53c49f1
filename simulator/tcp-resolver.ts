import { once } from 'node:events'
import { createServer, type Socket } from 'node:net'
import packet from 'dns-packet'
import { readMessages } from '../shared/providers/dns/connection.ts'
import { answerQuery, createZone, type Zone } from './dns-zone.ts'
import { listen } from './listen.ts'

export interface ResolverBehaviour {
  zone: Zone
  /** The wait before the reply to a name; null for never. */
  getLatencyMs(name: string): number | null
  /** It hangs up after this many replies on one connection. */
  repliesPerConnection: number
  /** Holds back the end of each reply until the next one, so that messages straddle the chunks. */
  splitsFrames: boolean
  /** Changes a reply, length prefix and all, before it is sent. */
  alter?(frame: Buffer): Buffer
}

export interface TcpResolver {
  /** For `DNS_TCP`. */
  address: string
  behaviour: ResolverBehaviour
  seen: { connections: number; queries: string[] }
  /** Back to the default behaviour, with nothing seen. */
  reset(): void
  stop(): Promise<void>
}

const createState = (): Pick<TcpResolver, 'behaviour' | 'seen'> => ({
  behaviour: {
    zone: createZone(),
    getLatencyMs: () => 0,
    repliesPerConnection: Number.POSITIVE_INFINITY,
    splitsFrames: false,
  },
  seen: { connections: 0, queries: [] },
})

/** A recursive resolver on loopback that speaks DNS over TCP. */
export async function startTcpResolver(): Promise<TcpResolver> {
  const sockets = new Set<Socket>()
  const server = createServer({ noDelay: true }, (socket) => {
    sockets.add(socket)
    socket.on('close', () => sockets.delete(socket)).on('error', () => socket.destroy())
    serve(socket, resolver)
  })

  const resolver: TcpResolver = {
    ...createState(),
    address: await listen(server),
    reset: () => Object.assign(resolver, createState()),
    async stop() {
      for (const socket of sockets) socket.destroy()
      await once(server.close(), 'close')
    },
  }
  return resolver
}

function serve(socket: Socket, { behaviour, seen }: TcpResolver): void {
  seen.connections++
  let repliesLeft = behaviour.repliesPerConnection
  if (repliesLeft === 0) socket.end()
  const write = behaviour.splitsFrames ? createSplitter(socket) : (frame: Buffer) => socket.write(frame)
  const reply = (query: packet.Packet) => {
    if (!socket.writable) return
    const frame = packet.streamEncode(answerQuery(behaviour.zone, query))
    write(behaviour.alter?.(frame) ?? frame)
    if (--repliesLeft === 0) socket.end()
  }

  const receive = (message: Buffer) => {
    const query = packet.decode(message)
    const name = query.questions?.[0]?.name ?? ''
    seen.queries.push(name)
    const latency = behaviour.getLatencyMs(name)
    if (latency !== null) setTimeout(reply, latency, query)
  }
  readMessages(socket, receive).catch(() => socket.destroy())
}

/** The cut moves along, so that it also falls inside the length prefix. */
function createSplitter(socket: Socket): (frame: Buffer) => void {
  let held: Buffer = Buffer.alloc(0)
  let cut = 0
  let timer: NodeJS.Timeout | undefined
  const send = (head: Buffer, tail: Buffer) => {
    if (socket.writable) socket.write(Buffer.concat([held, head]))
    held = tail
  }
  return (frame) => {
    cut = (cut % 20) + 1
    send(frame.subarray(0, cut), frame.subarray(cut))
    clearTimeout(timer)
    timer = setTimeout(send, 5, Buffer.alloc(0), Buffer.alloc(0))
  }
}
