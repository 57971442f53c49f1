import * as z from 'zod'
import { linkField } from '../../identifiers/fields.ts'
import { usd } from '../../platform/money.ts'
import { assess } from '../../verdicts/coverage.ts'
import { defineCheck } from '../check.ts'
import { linkReportSchema, screenLink } from './screen-link.ts'

export const linkCheck = defineCheck({
  name: 'link-check',
  family: 'scans',
  summary: "Screens a link against the indicator corpus, Google Web Risk and its domain's age, without visiting it.",
  description:
    'A wrapped link is judged by its target. The level is high for a listing and medium for a young domain. Otherwise it is unknown, never safe.',
  price: usd(0.01),
  input: z.object({ url: linkField }),
  output: linkReportSchema,
  example: { url: 'https://bad.example/login' },
  sources: { restsOn: ['indicators', 'webrisk'], enrichedBy: ['rdap'] },
  searches: ['domain', 'url'],
  async run({ url }, context) {
    const { report, evidence } = await screenLink(context, url)
    return { ...assess(evidence), inconclusive: true, data: report }
  },
})
