import * as z from 'zod'
import { HOUR } from '../../platform/time.ts'
import { type Chunks, downloadIfChanged } from './download.ts'
import type { Feed, FeedRun } from './feed.ts'
import { optionalText } from './fields.ts'
import { parseRecord, readJsonMembers } from './formats.ts'
import { type Listing, storeSnapshot } from './listings.ts'

const BLOCKLIST = 'https://feodotracker.abuse.ch/downloads/ipblocklist.json'

const row = z.object({ ip_address: z.string(), status: optionalText, malware: optionalText, first_seen: optionalText })

export const feodo: Feed = {
  name: 'feodo',
  part: 'indicators',
  types: ['ip'],
  intervalMs: HOUR,
  sync: (run) => downloadIfChanged(run, BLOCKLIST, (body) => storeSnapshot(run, readServers(run, body))),
}

async function* readServers(run: FeedRun, body: Chunks): AsyncGenerator<Listing> {
  for await (const { value } of readJsonMembers(body, ['$.*'])) {
    const server = parseRecord(run, row, value)
    if (!server) continue
    const { ip_address, status, malware, first_seen } = server
    yield { value: ip_address, type: 'ip', malware, confidence: status === 'offline' ? 70 : 95, first_seen }
  }
}
