import * as z from 'zod'
import { LARGEST_PAGE } from '../../engines/kits/page.ts'
import { publicUrlField } from '../../identifiers/fields.ts'
import { usd } from '../../platform/money.ts'
import { downloadPage, requireDownload } from '../../scans/download.ts'
import { getCoverage } from '../../verdicts/coverage.ts'
import { defineCheck } from '../check.ts'
import { identifyPage, kitReportSchema } from './identify-kit.ts'

const texts = z.array(z.string())

export const scamkitFingerprint = defineCheck({
  name: 'scamkit-fingerprint',
  family: 'scans',
  summary: 'Fingerprints a suspected phishing page, and names the kit behind it if the operator has labelled one.',
  description:
    'Send a url to fetch, or up to 4 MiB of html. With both, nothing is fetched and url says where the page was found. ' +
    'The page is parsed, and never run or stored. Its id survives changed text, brands, tokens, hosts and white space. ' +
    'A verdict of unknown does not mean safe. A page that holds too little to tell it from others is not charged.',
  price: usd(0.5),
  input: z
    .object({ url: publicUrlField.nullish(), html: z.string().nullish() })
    .refine(({ url, html }) => url || html, { path: ['url'], error: 'or html is required' }),
  output: kitReportSchema.extend({
    signals: z.object({
      dom_skeleton_hash: z.string(),
      script_hashes: texts,
      form_action_hosts: texts,
      exfil_endpoints: texts.describe('Where its forms and scripts send data, without tokens or queries'),
      brand_marks: texts,
    }),
    evidence: kitReportSchema.shape.evidence.extend({
      element_count: z.int(),
      truncated: z.boolean().describe('Only the start of the page was read, or a list of signals holds its first 50'),
    }),
  }),
  example: { url: 'https://parcel.bad.example/track' },
  sources: { enrichedBy: ['kits'] },
  failures: [502],
  bodyLimit: { bytes: LARGEST_PAGE },
  async run({ url, html }, context) {
    const downloads = url && !html ? [await downloadPage(context.egress, url)] : []
    const page = downloads[0] ? requireDownload('page', downloads[0]) : { html: html ?? '', url: url ?? undefined }
    const { report, evidence, fingerprint } = await identifyPage(context, page)
    const coverage = getCoverage({ ...evidence, restsOn: [...downloads, ...evidence.restsOn] })
    return {
      ...coverage,
      inconclusive: true,
      undelivered: !fingerprint.profile,
      data: {
        ...report,
        signals: fingerprint.signals,
        evidence: { ...report.evidence, element_count: fingerprint.elementCount, truncated: !fingerprint.complete },
      },
    }
  },
})
