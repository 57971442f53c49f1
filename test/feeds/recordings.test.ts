import { gzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { toDay } from '../../shared/platform/time.ts'
import { FEODO_FILE, URLHAUS_FILE } from '../../simulator/providers/abusech.ts'
import { ATTACK_FILE } from '../../simulator/providers/attack.ts'
import { DROP_V4_FILE, OPENPHISH_FILE } from '../../simulator/providers/blocklists.ts'
import {
  getWarningListFile,
  IPSUM_FILE,
  MALTRAIL_FILE,
  TWEETFEED_FILE,
} from '../../simulator/providers/community-lists.ts'
import { EPSS_FILE } from '../../simulator/providers/epss.ts'
import { KEV_FILE } from '../../simulator/providers/kev.ts'
import { getOfacFile } from '../../simulator/providers/ofac.ts'
import { hasSharedData, readShared } from '../support/shared-data.ts'
import { useStack } from '../support/use-stack.ts'
import { driveFeeds } from './support.ts'

describe.skipIf(!hasSharedData)('recordings of the real feeds', () => {
  const stack = useStack()
  const { check, sync, serve, match, listVictims } = driveFeeds(stack)
  const recording = (path: string) => readShared(`providers/${path}`)
  const replay = (prefix: string, path: string) => serve(prefix, recording(path))
  const lookUp = async (ioc: string) => (await check('bulk-ioc', { iocs: [ioc] })).results[0]

  test('KEV and EPSS', async () => {
    replay(KEV_FILE, 'cisa-kev/known_exploited_vulnerabilities.json')
    const dated = 'epss.empiricalsecurity.com/epss_scores-2025-12-26.csv.gz'
    serve(EPSS_FILE, '', { status: 302, headers: { location: `https://${dated}` } })
    serve(dated, gzipSync(recording('epss/epss_scores-excerpt.csv')))
    expect(await sync('kev')).toMatchObject({ state: 'ok', records: 1404, skipped: 0 })
    expect(await sync('epss')).toMatchObject({ state: 'ok', records: 27, skipped: 0 })

    const { data } = await (await stack.createCustomer()).post('/v1/intel/cve', { keyword: 'Microsoft' })
    const dates = data.results.map((entry: any) => entry.date_added)
    expect(data).toMatchObject({ count: 50, truncated: true })
    expect(dates).toEqual(dates.toSorted().reverse())
    const chatter = await check('threat-actor', { action: 'exploit-chatter', cve_id: 'CVE-2025-9970' })
    expect(chatter).toMatchObject({ epss_score: 0.00007, in_kev: false })
  })

  test('product names match the real catalogue by whole words', async () => {
    const tech_stack = ['log4j 2.14.1', 'Microsoft Exchange', '7-Zip', 'Windows 11', 'Go', 'Microsoft 365']
    const data = await check('tech-stack-cve', { tech_stack })
    const productOf = (id: string) => data.all_matches.find((one: any) => one.cve_id === id)?.matched_product
    expect(['CVE-2021-44228', 'CVE-2021-26855', 'CVE-2025-0411', 'CVE-2021-34527'].map(productOf)).toEqual(
      tech_stack.slice(0, 4),
    )
    expect(data.unmatched_products).toEqual(['Go', 'Microsoft 365'])
  })

  test('NVD and GitHub', async () => {
    replay('services.nvd.nist.gov/', 'nvd/CVE-2021-26855.json')
    replay('api.github.com/search/repositories', 'github/search-repositories.json')
    const data = await check('threat-actor', { action: 'exploit-chatter', cve_id: 'CVE-2021-26855' })
    expect(data).toMatchObject({ in_kev: true, cvss_score: 9.8, chatter_count: 0 })
  })

  test('ATT&CK, with a revoked group found under its successor', async () => {
    replay(ATTACK_FILE, 'mitre-attack/ics-attack-18.1-excerpt.json')
    expect(await sync('attack')).toMatchObject({ state: 'ok', records: 4 })
    const { results } = await check('threat-actor', { actors: ['apt 44', 'Dragonfly 2.0', 'G0049'] })
    expect(results.map((one: any) => one.mitre.group_name)).toEqual(['Sandworm Team', 'Dragonfly', 'OilRig'])
    expect(results[0].mitre.techniques[0]).toMatch(/^T\d{4}/)
    expect(results[0].mitre.description).not.toMatch(/Citation|\]\(/)
  })

  test('OFAC: every address of every list, whatever its chain', async () => {
    const assets = ['XBT', 'ETH', 'USDT', 'TRX']
    const lists = assets.map((asset) => recording(`ofac/sanctioned_addresses_${asset}.txt`))
    for (const asset of assets) replay(getOfacFile(asset), `ofac/sanctioned_addresses_${asset}.txt`)
    expect(await sync('ofac')).toMatchObject({ state: 'ok', skipped: 0 })

    const listed = lists.join('\n').match(/\S+/g) ?? []
    const stored = await stack.query('CORPUS', 'SELECT address FROM sanctioned_wallets')
    expect(new Set(stored.map((row) => row.address))).toEqual(
      new Set(listed.map((address) => (/^(0x|bc1)/i.test(address) ? address.toLowerCase() : address))),
    )
  })

  test('URLhaus lists the URL and not its host', async () => {
    replay(URLHAUS_FILE, 'abusech/urlhaus-csv_recent-row.csv')
    expect(await sync('urlhaus')).toMatchObject({ state: 'ok', records: 1 })
    expect(await lookUp('http://203.0.113.156:48576/bin.sh')).toMatchObject({
      source: 'urlhaus',
      malware: 'Mozi',
      first_seen: '2026-05-28T16:56:18.000Z',
    })
    expect(await match('203.0.113.156', 'http://203.0.113.156/')).toEqual([null, false])
  })

  test.each(['2022', '2026'])('ThreatFox in %s', async (year) => {
    const path = `abusech/threatfox-get_iocs-${year}.json`
    const { data } = JSON.parse(recording(path))
    replay('threatfox-api.abuse.ch/', path)
    expect(await sync('threatfox')).toMatchObject({ state: 'ok', records: data.length })
    const { results } = await check('bulk-ioc', { iocs: data.map((row: any) => row.ioc) })
    expect(results.map((one: any) => one.source)).toEqual(data.map(() => 'threatfox'))
    expect(results.map((one: any) => one.malware)).not.toContain('Unknown malware')
  })

  test('MalwareBazaar, under each of three hashes', async () => {
    const path = 'abusech/malwarebazaar-get_recent.json'
    replay('mb-api.abuse.ch/', path)
    expect(await sync('malwarebazaar')).toMatchObject({ state: 'ok', records: 3 })
    expect(await lookUp(JSON.parse(recording(path)).data[0].md5_hash)).toMatchObject({ malware: 'NanoCore' })
  })

  test('Feodo lists servers that were last online months ago', async () => {
    const file = recording('feodo/ipblocklist-2026-10-05.json')
    serve(FEODO_FILE, file)
    expect(await sync('feodo')).toMatchObject({ state: 'ok', records: 0, skipped: 5 })
    serve(FEODO_FILE, file.replace('2026-03-07', toDay(Date.now())))
    await sync('feodo')
    expect(await lookUp('162.243.103.246')).toMatchObject({ source: 'feodo', malware: 'Emotet', confidence_score: 70 })
  })

  test("MISP's warning lists keep popular sites, shorteners and Cloudflare from being listed", async () => {
    for (const name of ['tranco10k', 'url-shortener', 'cloudflare'])
      replay(getWarningListFile(name), `misp-warninglists/${name}.json`)
    expect(await sync('warninglists')).toMatchObject({ state: 'ok', skipped: 0 })
    const values = ['zynga.com', 'https://zzb.bz/', '173.245.48.1', '2400:cb00::/48', 'https://zzb.bz/x', 'a.zynga.com']
    const records = values.map((value) => ({ value }))
    const { rejected } = await stack.admin('corpus/import', { kind: 'indicator', source: 'careless', records })
    expect(rejected.map(({ reason }: any) => /list (\S+)/.exec(reason)?.[1])).toEqual([
      'tranco10k',
      'url-shortener',
      'cloudflare',
      'cloudflare',
    ])
    expect((await match(...values)).map(Boolean)).toEqual([false, false, false, false, true, true])
  })

  test('TweetFeed lists pages on shared hosts, and not the hosts', async () => {
    replay(TWEETFEED_FILE, 'tweetfeed/month-excerpt.csv')
    const values = recording('tweetfeed/month-excerpt.csv')
      .trim()
      .split('\n')
      .map((row) => row.split(',')[3])
    expect(await sync('tweetfeed')).toMatchObject({ state: 'ok', records: 12, skipped: 0 })
    expect(await match(...values, 'github.com', 'other.vercel.app')).toEqual([...values.map(() => true), false, false])
    expect(await lookUp('lapsus.bz')).toMatchObject({ malware: null, first_seen: '2026-07-23T02:44:00.000Z' })
  })

  test('IPsum', async () => {
    replay(IPSUM_FILE, 'ipsum/ipsum-excerpt.txt')
    const addresses = recording('ipsum/ipsum-excerpt.txt').match(/^[\d.]+/gm) ?? []
    expect(await sync('ipsum')).toMatchObject({ state: 'ok', records: addresses.length, skipped: 0 })
    expect(await lookUp('77.90.185.20')).toMatchObject({ source: 'ipsum', confidence_score: 85 })
  })

  test("Maltrail, from the trails of one family's own file", async () => {
    const trails = recording('maltrail/lummac2-excerpt.txt').match(/^[^#\s]+/gm) ?? []
    const toRow = (trail: string) => `${trail.replace(/^http:\/\/(.*)/, '$1/')},lummac2 (malware),(static)\n`
    serve(MALTRAIL_FILE, trails.map(toRow).join(''))
    expect(await sync('maltrail')).toMatchObject({ state: 'ok', skipped: 0 })
    expect(await match(...trails)).toEqual(trails.map((trail) => !/^http:\/\/[\d.]+$/.test(trail)))
    expect(await lookUp('walmart.lc')).toMatchObject({ source: 'maltrail', malware: 'lummac2' })
  })

  test('Spamhaus DROP, whole and with its end missing', async () => {
    const file = recording('spamhaus/drop_v4.json')
    const network = JSON.parse(file.slice(0, file.indexOf('\n'))).cidr.split('/')[0]
    serve(DROP_V4_FILE, file)
    // Two of its ranges lie within Cloudflare's.
    expect(await sync('spamhaus-drop')).toMatchObject({ state: 'ok', records: 1669, skipped: 2 })
    serve(DROP_V4_FILE, file.split('\n').slice(1).join('\n'))
    expect(await sync('spamhaus-drop')).toMatchObject({ state: 'failed', reason: 'The download was cut off.' })
    expect(await lookUp(network)).toMatchObject({ source: 'spamhaus-drop', ioc_type: 'cidr' })
  })

  test('OpenPhish flags no shared host', async () => {
    replay(OPENPHISH_FILE, 'openphish/feed-excerpt.txt')
    const urls = recording('openphish/feed-excerpt.txt').trim().split('\n')
    expect(await sync('openphish')).toMatchObject({ state: 'ok', records: urls.length })
    expect(await match(...urls, 'https://other.vercel.app/')).toEqual([...urls.map(() => true), false])
  })

  test('ransomware.live, then RansomLook when that fails', async () => {
    replay('api.ransomware.live/v2/recentvictims', 'ransomware-live/v2-recentvictims.json')
    expect(await sync('ransomware')).toMatchObject({ state: 'ok', records: 3, skipped: 0 })
    serve('api.ransomware.live/v2/recentvictims', '<!doctype html>')
    replay('www.ransomlook.io/api/recent', 'ransomlook/recent.json')
    expect(await sync('ransomware')).toMatchObject({ state: 'ok', records: 4, skipped: 0 })
    expect(await listVictims()).toEqual(['four', 'one', 'three', 'two'].map((n) => `victim-${n}.example`))
  })
})
