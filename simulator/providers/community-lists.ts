import { WARNING_LISTS } from '../../shared/corpus/indicators/warning-lists.ts'
import { toDay } from '../../shared/platform/time.ts'
import { sha256Hex } from '../../shared/platform/vault.ts'
import { defineFileFeed } from '../feed-file.ts'

const RAW = 'raw.githubusercontent.com'
export const TWEETFEED_FILE = `${RAW}/0xDanielLopez/TweetFeed/master/month.csv`
export const IPSUM_FILE = `${RAW}/stamparm/ipsum/master/ipsum.txt`
export const MALTRAIL_FILE = `${RAW}/stamparm/aux/master/maltrail-static-trails.txt`
export const PHISHDESTROY_FILE = `${RAW}/phishdestroy/destroylist/main/list.json`
export const PHISHDESTROY_ALLOWED_FILE = `${RAW}/phishdestroy/destroylist/main/allow/allowlist.json`
export const getWarningListFile = (name: string): string => `${RAW}/MISP/misp-warninglists/main/lists/${name}/list.json`

const toLines = (lines: string[]) => `${lines.join('\n')}\n`

export const tweetfeedFeed = defineFileFeed('tweetfeed', [`${RAW}/0xDanielLopez/`], () => ({
  [TWEETFEED_FILE]: toLines(
    [
      'domain,tweeted.example,#phishing',
      'url,https://tweeted-page.example/claim,#phishing #scam',
      'ip,192.0.2.203,#C2 #ExampleRat',
      `sha256,${sha256Hex('ExampleRat')},#ExampleRat`,
      `md5,${sha256Hex('ExampleRat').slice(0, 32)},#ExampleRat`,
    ].map((report) => `${toDay(Date.now())} 00:00:00,reporter,${report},https://x.com/reporter/status/1`),
  ),
}))

export const ipsumFeed = defineFileFeed('ipsum', [`${RAW}/stamparm/ipsum/`], () => ({
  [IPSUM_FILE]: toLines(['# IP\tnumber of (black)lists', '192.0.2.204\t9', '192.0.2.205\t3', '192.0.2.206\t2']),
}))

export const maltrailFeed = defineFileFeed('maltrail', [`${RAW}/stamparm/aux/`], () => ({
  [MALTRAIL_FILE]: toLines([
    'trail.example,examplerat (malware),(static)',
    'gate.example/panel/gate.php,examplerat (malware),(static)',
    '192.0.2.207:4444,examplerat (malware),(static)',
    'parked.example,parking site (suspicious),(static)',
  ]),
}))

export const phishdestroyFeed = defineFileFeed('phishdestroy', [`${RAW}/phishdestroy/`], () => ({
  [PHISHDESTROY_FILE]: JSON.stringify(['appealed.example', 'drainer.example']),
  [PHISHDESTROY_ALLOWED_FILE]: JSON.stringify(['appealed.example']),
}))

export const warningListsFeed = defineFileFeed('warninglists', [`${RAW}/MISP/misp-warninglists/`], () =>
  Object.fromEntries(
    Object.entries(WARNING_LISTS).map(([name, protects], index) => {
      const isHosts = protects === 'hosts'
      const list = [isHosts ? `www.${name}.example` : `2001:db8:a110:${index}::/64`]
      return [getWarningListFile(name), JSON.stringify({ name, type: isHosts ? 'hostname' : 'cidr', version: 1, list })]
    }),
  ),
)
