import { toDay } from '../../shared/platform/time.ts'
import { randomHex, sha256Hex } from '../../shared/platform/vault.ts'
import { defineFileFeed } from '../feed-file.ts'
import { defineProvider } from '../provider.ts'

const KEY = randomHex(24)
const SEEN = '2026-05-28 16:41:22'
/** Not the malware of the cast, so that the feeds leave the counts of the demo's imports alone. */
const FAMILY = 'ExampleBot'

export const URLHAUS_FILE = `urlhaus-api.abuse.ch/v2/files/exports/${KEY}/recent.csv`
export const FEODO_FILE = 'feodotracker.abuse.ch/downloads/ipblocklist.json'

export const urlhausFeed = defineFileFeed('urlhaus', ['urlhaus-api.abuse.ch/'], () => ({
  [URLHAUS_FILE]: [
    '# id,dateadded,url,url_status,last_online,threat,tags,urlhaus_link,reporter',
    `"1","${SEEN}","http://dropper.example/bin.sh","online","${SEEN}","malware_download","32-bit,elf,${FAMILY}","https://urlhaus.abuse.ch/url/1/","example"`,
    '',
  ].join('\r\n'),
}))

export const feodoFeed = defineFileFeed('feodo', ['feodotracker.abuse.ch/'], () => ({
  [FEODO_FILE]: JSON.stringify([
    {
      ip_address: '192.0.2.201',
      port: 443,
      status: 'online',
      hostname: null,
      first_seen: SEEN,
      last_online: toDay(Date.now()),
      malware: FAMILY,
    },
  ]),
}))

function answerQuery(request: Request, isKnownQuery: boolean, row: object): Response {
  if (request.method !== 'POST' || new URL(request.url).pathname !== '/api/v1/')
    return new Response(null, { status: 404 })
  if (request.headers.get('auth-key') !== KEY) return Response.json({ query_status: 'unknown_auth_key' })
  return Response.json(isKnownQuery ? { query_status: 'ok', data: [row] } : { query_status: 'unknown_operation' })
}

export const threatfoxFeed = defineProvider({
  source: 'threatfox',
  prefixes: ['threatfox-api.abuse.ch/'],
  settings: { ABUSECH_AUTH_KEY: KEY },
  async handle(request) {
    const { query, days } = (await request.json()) as { query: string; days: number }
    return answerQuery(request, query === 'get_iocs' && days >= 1 && days <= 7, {
      id: '1',
      ioc: '192.0.2.202:8443',
      ioc_type: 'ip:port',
      malware_printable: FAMILY,
      confidence_level: 100,
      first_seen: `${SEEN} UTC`,
      last_seen: null,
      tags: null,
    })
  },
})

export const malwarebazaarFeed = defineProvider({
  source: 'malwarebazaar',
  prefixes: ['mb-api.abuse.ch/'],
  async handle(request) {
    const form = await request.formData()
    const hash = sha256Hex(FAMILY)
    return answerQuery(request, form.get('query') === 'get_recent' && /^(time|100)$/.test(`${form.get('selector')}`), {
      sha256_hash: hash,
      sha1_hash: hash.slice(0, 40),
      md5_hash: hash.slice(0, 32),
      first_seen: SEEN,
      signature: FAMILY,
    })
  },
})
