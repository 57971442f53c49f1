import { Buffer } from 'node:buffer'
import { isOff, type Settings } from '../../platform/settings.ts'

export interface ResolverAddress {
  hostname: string
  port: number
}

export interface Connection {
  /** Takes a message with its length prefix. Messages sent in one turn of the event loop leave in one write. */
  send(frame: Uint8Array): void
  close(): void
}

export interface ConnectionEvents {
  /** One whole message, without its length prefix. */
  onMessage(message: Buffer): void
  /** Called once, whether it failed to open, broke or was closed. */
  onEnd(): void
}

const TLS_PORT = 853
/** Workers may not open sockets to Cloudflare's own resolver, and a filtering one would hide the worst lookalikes. */
const PUBLIC_RESOLVER = `dns.google:${TLS_PORT}`

/** Null where pipelined DNS is turned off. Without a port it is DNS over TLS. */
export function getResolverAddress({ DNS_TCP, EGRESS_URL }: Settings): ResolverAddress | null {
  const setting = DNS_TCP?.trim() || (EGRESS_URL ? 'off' : PUBLIC_RESOLVER)
  if (isOff(setting)) return null
  const [, hostname = setting, port = TLS_PORT] = /^(.+):(\d{1,5})$/.exec(setting) ?? []
  return { hostname, port: Number(port) }
}

/** DNS messages over TCP (RFC 7766) or TLS (RFC 7858). */
export function openConnection(address: ResolverAddress, { onMessage, onEnd }: ConnectionEvents): Connection {
  const opening = import('cloudflare:sockets').then(({ connect }) => {
    const socket = connect(address, { secureTransport: address.port === TLS_PORT ? 'on' : 'off', allowHalfOpen: false })
    // Every failure also ends the reading below.
    socket.opened.catch(ignore)
    socket.closed.catch(ignore)
    return { socket, writer: socket.writable.getWriter() }
  })
  const close = () => void opening.then(({ socket }) => socket.close()).catch(ignore)
  opening
    .then(({ socket }) => readMessages(socket.readable, onMessage))
    .catch(ignore)
    .finally(() => {
      close()
      onEnd()
    })

  const queued: Uint8Array[] = []
  const flush = () => opening.then(({ writer }) => writer.write(Buffer.concat(queued.splice(0)))).catch(ignore)
  return {
    send(frame) {
      if (queued.push(frame) === 1) setTimeout(flush, 0)
    },
    close,
  }
}

/** A chunk may hold several messages, or part of one. */
export async function readMessages(
  stream: AsyncIterable<Uint8Array>,
  onMessage: (message: Buffer) => void,
): Promise<void> {
  let unread = Buffer.alloc(0)
  for await (const chunk of stream) {
    unread = Buffer.concat([unread, chunk])
    while (unread.length >= 2) {
      const end = 2 + unread.readUInt16BE(0)
      if (unread.length < end) break
      onMessage(unread.subarray(2, end))
      unread = unread.subarray(end)
    }
  }
}

function ignore(): void {}
