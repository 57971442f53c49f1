import { gzipSync } from 'node:zlib'
import { cast } from '../cast.ts'
import { defineFileFeed } from '../feed-file.ts'

export const EPSS_FILE = 'epss.empiricalsecurity.com/epss_scores-current.csv.gz'

/** The last two are not in KEV. */
const scores = `#model_version:v2025.03.14,score_date:2025-12-26T12:55:00Z
cve,epss,percentile
${cast.exploitedCve},0.94358,0.99957
CVE-2099-1001,0.31,0.96
CVE-2099-1002,0.02,0.81
CVE-2099-2001,0.72,0.98
CVE-2099-2002,7e-05,0.00428
`

export const epssFeed = defineFileFeed('epss', ['epss.empiricalsecurity.com/'], () => ({
  [EPSS_FILE]: gzipSync(scores),
}))
