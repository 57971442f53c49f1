// Where new names appear: static Certificate Transparency logs with their public list, and WhoisDS's daily file.
import { gzipSync } from 'node:zlib'
import { DAY, toDay, toIso } from '../../shared/platform/time.ts'
import { packZip } from '../archives.ts'
import { type LogEntry, writeCheckpoint, writeDataTile, writeNamesTile } from '../ct-tiles.ts'
import { defineProvider, type SimulatedProvider } from '../provider.ts'

const WIDTH = 256
const LOG_LIST = 'www.gstatic.com/ct/log_list/v3/log_list.json'
export const LOG_HOST = 'mon.ct.example'

export class SimulatedLog {
  /** Entries that were never added are made up when they are read. */
  size = 1_234_067 * WIDTH + 100
  state = 'usable'
  endsAt: number = Date.now() + 180 * DAY
  readonly hasNames: boolean
  readonly #entries = new Map<number, LogEntry>()

  constructor({ hasNames = true } = {}) {
    this.hasNames = hasNames
  }

  /** Logs one certificate, and returns its index. */
  add(names: string[], { isFinal = false } = {}): number {
    this.#entries.set(this.size, { names, isFinal, at: Date.now() })
    return this.size++
  }

  read(first: number, count: number): LogEntry[] {
    const makeUp = (index: number) => ({ names: [`site-${index}.unrelated.test`], at: Date.now() })
    return Array.from({ length: count }, (_, at) => this.#entries.get(first + at) ?? makeUp(first + at))
  }
}

/** By the folder under `LOG_HOST`. */
export type Logs = Map<string, SimulatedLog>

export const ctLogs: SimulatedProvider<Logs> = defineProvider<Logs>({
  source: 'ct',
  prefixes: [LOG_LIST, `${LOG_HOST}/`],
  createState: () =>
    new Map([
      ['alder', new SimulatedLog()],
      ['birch', new SimulatedLog({ hasNames: false })],
    ]),
  handle({ url }, logs) {
    if (url.endsWith(LOG_LIST)) return Response.json(writeLogList(logs))
    const [, name = '', path = ''] = /^\/([^/]+)\/(.*)$/.exec(new URL(url).pathname) ?? []
    const log = logs.get(name)
    if (log && path === 'checkpoint') return new Response(writeCheckpoint(`${LOG_HOST}/${name}`, log.size))
    const tile = log && findTile(log, path)
    // As from a bucket that may not be listed.
    if (!tile) return new Response('<Error><Code>AccessDenied</Code></Error>', { status: 403 })
    return new Response(gzipSync(tile), { headers: { 'content-encoding': 'gzip' } })
  },
})

/** An unfinished tile is gone once the whole one exists. */
function findTile(log: SimulatedLog, path: string): Buffer | null {
  const [, kind, digits, part] = /^tile\/(names|data)\/((?:x\d{3}\/)*\d{3})(?:\.p\/(\d+))?$/.exec(path) ?? []
  if (!digits || (kind === 'names' && !log.hasNames)) return null
  const first = WIDTH * Number(digits.replace(/\D/g, ''))
  const width = Number(part ?? WIDTH)
  if (first + width > log.size || (part && first + WIDTH <= log.size)) return null
  return kind === 'names' ? writeNamesTile(log.read(first, width)) : writeDataTile(log.read(first, width), first)
}

function writeLogList(logs: Logs): object {
  const tiled = [...logs].map(([name, { state, endsAt }]) => ({
    description: `Example '${name}'`,
    submission_url: `https://log.ct.example/${name}/`,
    monitoring_url: `https://${LOG_HOST}/${name}/`,
    mmd: 60,
    state: { [state]: { timestamp: toIso(endsAt - 365 * DAY) } },
    temporal_interval: { start_inclusive: toIso(endsAt - 182 * DAY), end_exclusive: toIso(endsAt) },
  }))
  return { log_list_timestamp: toIso(Date.now()), operators: [{ name: 'Example', logs: [], tiled_logs: tiled }] }
}

/** The names that were registered on each UTC day. */
export type Registrations = Map<string, string[]>

export const whoisDs: SimulatedProvider<Registrations> = defineProvider<Registrations>({
  source: 'new-domains',
  prefixes: ['www.whoisds.com/whois-database/newly-registered-domains/'],
  createState: () => new Map([[toDay(Date.now() - DAY), ['unrelated-bakery.test']]]),
  handle({ url }, days) {
    const file = Buffer.from(url.split('/').at(-2) ?? '', 'base64').toString()
    const names = days.get(file.replace(/\.zip$/, ''))
    if (!names) return new Response('', { headers: { 'content-type': 'text/html' } })
    return new Response(Buffer.from(packZip({ 'domain-names.txt': `${names.join('\r\n')}\r\n` })))
  },
})
