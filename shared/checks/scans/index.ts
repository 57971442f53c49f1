import { campaignScan } from './campaign-scan.ts'
import { linkCheck } from './link-check.ts'
import { scamkitFingerprint } from './scamkit-fingerprint.ts'
import { scamkitMatch } from './scamkit-match.ts'
import { scanFile } from './scan-file.ts'
import { scanUrl } from './scan-url.ts'

export const scansChecks = [linkCheck, scanUrl, scanFile, scamkitFingerprint, scamkitMatch, campaignScan] as const
