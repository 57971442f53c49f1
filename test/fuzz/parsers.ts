// Our parsers that run without workerd, each with sound input to start from.

import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import { importFile } from '../../cli/import/import-file.ts'
import { createReport } from '../../cli/import/report.ts'
import { PaymentRefused, parsePayment } from '../../shared/billing/x402/payment.ts'
import { findToolPoisoning } from '../../shared/checks/agent/tool-poisoning.ts'
import { FeedError } from '../../shared/corpus/feeds/feed.ts'
import { readJsonMembers, readLines } from '../../shared/corpus/feeds/formats.ts'
import { readCheckpoint } from '../../shared/engines/ct/checkpoint.ts'
import { readDataTile, readNamesTile } from '../../shared/engines/ct/tiles.ts'
import { toEndpoint } from '../../shared/engines/kits/endpoints.ts'
import { readScript } from '../../shared/engines/kits/script.ts'
import { groupDependencies } from '../../shared/engines/lockfiles/dependency.ts'
import { readManifest } from '../../shared/engines/lockfiles/manifest.ts'
import { createMatcher } from '../../shared/engines/lookalikes/matcher.ts'
import { readArchive } from '../../shared/engines/secrets/archive.ts'
import { requireDiff, scanDiff } from '../../shared/engines/secrets/diff.ts'
import { scanText } from '../../shared/engines/secrets/scan.ts'
import { checkContentDigest } from '../../shared/engines/signatures/content-digest.ts'
import { toFields } from '../../shared/engines/signatures/message.ts'
import { parseSignatures } from '../../shared/engines/signatures/parse-signatures.ts'
import { Rejection } from '../../shared/engines/signatures/rejection.ts'
import { createSignatureBase } from '../../shared/engines/signatures/signature-base.ts'
import { readStaffList } from '../../shared/engines/staff/staff-list.ts'
import { parseCveId } from '../../shared/identifiers/cve.ts'
import { parseDomain } from '../../shared/identifiers/domain.ts'
import { parseEmail } from '../../shared/identifiers/email.ts'
import { extractIndicators } from '../../shared/identifiers/extract/extract.ts'
import { parseIndicator } from '../../shared/identifiers/indicator.ts'
import { InvalidValue } from '../../shared/identifiers/invalid.ts'
import { parseIp } from '../../shared/identifiers/ip.ts'
import { parseLink } from '../../shared/identifiers/link-wrappers.ts'
import { parsePhone } from '../../shared/identifiers/phone.ts'
import { parsePublicUrl } from '../../shared/identifiers/url.ts'
import { parseWallet } from '../../shared/identifiers/wallet.ts'
import { parseAsset } from '../../shared/monitoring/asset.ts'
import { Refusal } from '../../shared/platform/errors.ts'
import { readMessages } from '../../shared/providers/dns/connection.ts'
import { packTarball, packZip } from '../../simulator/archives.ts'
import { writeCheckpoint, writeDataTile, writeNamesTile } from '../../simulator/ct-tiles.ts'
import { fakeSecret } from '../../simulator/fake-secrets.ts'
import { secretExamples } from '../../simulator/secret-examples.ts'
import { email, extractorTraps, report } from './pasted-texts.ts'
import * as samples from './samples.ts'
import { identifiers } from './values.ts'

export interface Parser {
  /** Each must be accepted. */
  samples: (string | Uint8Array)[]
  /** The size of a large ordinary input. Text is stretched to ten times that. */
  usualBytes?: number
  /** Stretches that a plainer pattern would take quadratic time over, or worse. */
  traps?: [before: string, piece: string, after: string][]
  /** What it may throw. */
  refusals: (new (
    ...args: any[]
  ) => Error)[]
  /** `folder` is its own, for files. */
  parse(input: any, folder: string): unknown
}

const KIB = 1024

function inChunks(input: string | Uint8Array): ReadableStream<Uint8Array> {
  const bytes = Buffer.from(input)
  const size = bytes.length < 64 * KIB ? 61 : 16 * KIB
  const count = Math.ceil(bytes.length / size)
  return ReadableStream.from(Array.from({ length: count }, (_, at) => bytes.subarray(at * size, (at + 1) * size)))
}

async function drain(items: AsyncIterable<unknown>): Promise<void> {
  for await (const _ of items);
}

const identifier = (kind: string, parse: Parser['parse']): Parser => ({
  samples: identifiers[kind],
  usualBytes: 2 * KIB,
  refusals: [InvalidValue],
  parse: (text) => parse(text, ''),
})

class NotImported extends Error {}

function importer(...files: (string | Uint8Array)[]): Parser {
  return {
    samples: files,
    usualBytes: 30 * KIB,
    refusals: [NotImported],
    async parse(content, folder) {
      const path = join(folder, 'file')
      await writeFile(path, content)
      const send = async ({ records }) => ({ imported: records.length, rejected: [] })
      const options = { columns: {}, defaults: {}, send }
      const report = createReport(path, options)
      await importFile(path, options, report)
      if (report.imported === 0) throw new NotImported(JSON.stringify(report))
    },
  }
}

/** Its caller takes any error for a broken archive, so what counts is that it ends. */
const archive = (format: 'zip' | 'tar.gz', sample: Uint8Array, wrap = (bytes: Uint8Array) => bytes): Parser => ({
  samples: [sample],
  refusals: [Error],
  parse: (bytes) => readArchive(inChunks(wrap(bytes)), format, (_, text) => scanText(text)),
})

function readSigned(head: string) {
  const fields = toFields(head.split('\n').map((line) => [line.split(':', 1)[0], line.slice(line.indexOf(':') + 1)]))
  const request = { method: 'POST', scheme: 'https', authority: 'shop.example', path: '/', query: '?a=1', fields }
  for (const signature of parseSignatures(fields)) {
    createSignatureBase(request, signature)
    checkContentDigest(fields, signature, undefined)
  }
}

const stixPattern = '{"type":"indicator","id":"indicator--1","pattern":"['
const secrets = Object.keys(secretExamples).map((type) => `é key = "${fakeSecret(type)}"\n`)
const files = { 'a/.env': secrets[0], [`${'long/'.repeat(30)}é.txt`]: secrets.join(''), empty: '' }
const tarball = await packTarball(files)
const logged = [false, true].map((isFinal) => ({ names: ['a.example', '*.b.example'], isFinal, at: 1 }))
const matchBrands = createMatcher([{ label: 'example', suffix: 'com', keywords: ['jcb'] }])

/** Not a parser of its own: the patterns and transforms in the schemas of requests and records. */
export const FIELDS = 'every text field'

export const parsers: Record<string, Parser> = {
  email: identifier('email', parseEmail),
  domain: identifier('domain', parseDomain),
  address: identifier('ip', parseIp),
  URL: identifier('url', parsePublicUrl),
  phone: identifier('phone', parsePhone),
  CVE: identifier('cve', parseCveId),
  wallet: identifier('wallet', parseWallet),
  asset: { ...identifier('domain', parseAsset), samples: ['example.com', '203.0.113.0/24', '2001:db8::1'] },
  indicator: {
    ...identifier('indicator', (text) => parseIndicator(text)),
    samples: ['ip', 'url', 'wallet'].flatMap((kind) => identifiers[kind]).concat('pat@example.com', '2001:db8::/32'),
  },
  link: {
    ...identifier('url', parseLink),
    samples: [
      'https://urldefense.com/v3/__https://bad.example/**Aa__;IyM!!x$',
      'https://www.google.com/url?q=bit.ly/a',
    ],
  },
  'pasted text': {
    samples: [report, email],
    usualBytes: 64 * KIB,
    traps: extractorTraps,
    refusals: [],
    parse: extractIndicators,
  },

  'staff list': {
    samples: [
      'Staff\nName;Email;Password\n"Doe; Pat";"Pat <pat@example.com>, p@example.org (old)";x\n#it;a_b.example#EXT#@c.example;y\n',
      '# staff\nE-mail\n- pat@example.com ; sam@example.com # left\n',
    ],
    usualBytes: 30 * KIB,
    traps: [
      ['a@b.example\n', '\r', 'x'],
      ['a@b.example\na', ',', 'a'],
      ['Name,Email\nPat,', 'a <', 'a@b.example'],
    ],
    refusals: [InvalidValue],
    parse: (text) => readStaffList(text, ['email']),
  },
  'CSV import': {
    ...importer(...samples.tables),
    traps: [
      ['value,', '@.', ' x\nbad.example\n'],
      ['value,', '(', '\nbad.example\n'],
      ['value,first_seen\nbad.example,', 't', '\n'],
      ['email,domain,cookie_name\npat@example.com,shop.example,', 'a', '\n'],
    ],
  },
  'list import': {
    ...importer(samples.list, samples.blockerList),
    traps: [
      ['bad.example\na', '/', '\n'],
      ['bad.example\na', ',', 'a\n'],
    ],
  },
  'report import': {
    ...importer(samples.report),
    traps: [
      ['C2:\n- bad[.]example\n', ' ', 'a\n'],
      ['C2:\n- bad[.]example\n', '|', '\n'],
      ['C2:\n- bad[.]example\n', 'a[.]example ', '\n'],
      ['C2:\n- bad[.]example\n\n', '- Note: benign\n', '\n'],
    ],
  },
  'XML import': importer(...samples.xmlDocuments),
  'JSON import': { ...importer(...samples.jsonRecords), traps: [['{"value":"a"}\n{', '/* ', '}\n']] },
  'STIX import': {
    ...importer(samples.stixBundle),
    traps: [
      [stixPattern, 'a', '"}'],
      [`${stixPattern}url:value IN (`, "'a'  ", '"}'],
      [`${stixPattern}'`, "\\\\'", '"}'],
    ],
  },
  'MISP import': importer(samples.mispEvent),
  'packed or UTF-16 import': {
    ...importer(gzipSync(samples.tables[0]), Buffer.from(`\ufeff${samples.tables[0]}`, 'utf16le')),
    usualBytes: undefined,
  },

  'feed of lines': {
    samples: [samples.list],
    usualBytes: 500 * KIB,
    refusals: [FeedError],
    parse: (text) => drain(readLines(inChunks(text), /^[^<]/)),
  },
  'feed of JSON': {
    samples: [samples.stixBundle],
    usualBytes: 500 * KIB,
    refusals: [FeedError],
    parse: (text) => drain(readJsonMembers(inChunks(text), ['$.objects.*'])),
  },

  lockfile: {
    samples: samples.manifests,
    usualBytes: 500 * KIB,
    refusals: [InvalidValue],
    parse: (text) => groupDependencies(readManifest(text)),
  },
  zip: archive('zip', packZip(files)),
  gzip: archive('tar.gz', tarball),
  tar: archive('tar.gz', gunzipSync(tarball), gzipSync),
  secrets: { samples: secrets, usualBytes: 100 * KIB, refusals: [], parse: (text) => scanText(text) },
  diff: {
    samples: [
      `--- a/x\n+++ "b/cl\\303\\251"\n@@ -1,2 +1,3 @@\n same\n-old\n+${secrets[0]}+new\n`,
      `commit 0123abc\n\n    Why\ndiff --git a/x b/x\n@@ -1,2 +1,2 @@\n[-old-]{+${secrets[0]}+}\n\x1b[32mnew\x1b[m\n`,
      'diff --git a/x b/y\nrename to y\nindex 0000..1111\nGIT binary patch\nliteral 1\nIcmZPo000310RR91\n\n',
      'diff --cc x\n@@@ -1,1 -1,1 +1,2 @@@\n+ one\n++two\n@@ -1 +1 @@\n same\n-old\n+new\n~\n',
    ],
    usualBytes: 100 * KIB,
    refusals: [InvalidValue],
    parse: (text) => scanDiff(requireDiff(text)),
  },

  signature: { samples: samples.signedHeads, usualBytes: 6 * KIB, refusals: [Rejection], parse: readSigned },
  payment: {
    samples: samples.payments.map((payment) => JSON.stringify(payment)),
    usualBytes: 2 * KIB,
    refusals: [Refusal, PaymentRefused],
    parse: (json) => parsePayment(Buffer.from(json).toString('base64')),
  },
  'kit script': {
    samples: [samples.kitScript],
    usualBytes: 100 * KIB,
    refusals: [],
    parse: (code) => readScript(code).targets.map((target) => toEndpoint(target)),
  },
  'tool description': {
    samples: [samples.toolDescription],
    usualBytes: 100 * KIB,
    refusals: [],
    parse: (description) => findToolPoisoning([{ name: 'add', description }]),
  },
  checkpoint: { samples: [writeCheckpoint('log.example', 1000)], usualBytes: KIB, refusals: [], parse: readCheckpoint },
  'names tile': {
    samples: [writeNamesTile(logged).toString()],
    usualBytes: 40 * KIB,
    refusals: [],
    parse: (text) => readNamesTile(Buffer.from(text), 2),
  },
  'data tile': { samples: [writeDataTile(logged)], refusals: [], parse: (bytes) => readDataTile(bytes, 2) },
  'lookalike host': {
    samples: ['my-jcb.exarnple.com.host.example', 'xn--exmple-cua.net'],
    usualBytes: 253,
    refusals: [],
    parse: matchBrands,
  },
  'DNS frames': {
    samples: [Buffer.from('\0\x03abc\0\0\0\x01d'.repeat(20), 'latin1')],
    refusals: [],
    parse: (bytes) => readMessages(inChunks(bytes), () => {}),
  },
}
