import { linkCheck } from './link-check.ts'
import { scanFile } from './scan-file.ts'
import { scanUrl } from './scan-url.ts'

export const scansChecks = [linkCheck, scanUrl, scanFile] as const
