import * as z from 'zod'
import { linkField } from '../../identifiers/fields.ts'
import { parseLink } from '../../identifiers/link-wrappers.ts'
import { usd } from '../../platform/money.ts'
import { submitUrl } from '../../providers/virustotal-scans.ts'
import { mapReading } from '../../verdicts/reading.ts'
import { defineCheck } from '../check.ts'
import { acceptedScanSchema, acceptScan, toPending } from './accept-scan.ts'
import { screenLink } from './screen-link.ts'

export const scanUrl = defineCheck({
  name: 'scan-url',
  family: 'scans',
  summary: 'Starts a multi-engine phishing and malware scan of a URL.',
  description:
    'Read poll_endpoint for the verdict. The URL is sent to VirusTotal, which visits it and shares it with its customers. The call is charged once the scanner has accepted it, and an account gets the charge back if the scan fails.',
  price: usd(0.05),
  input: z.object({ url: linkField }),
  output: acceptedScanSchema,
  example: { url: 'https://example.org/welcome' },
  bindings: ['SCANS'],
  sources: { restsOn: ['virustotal'], enrichedBy: ['indicators', 'webrisk', 'rdap'] },
  async run({ url }, context) {
    const link = parseLink(url)
    const [submission, { firstLook }] = await Promise.all([submitUrl(context, link.url), screenLink(context, url)])
    return acceptScan(context, link, mapReading(submission, toPending), firstLook)
  },
})
