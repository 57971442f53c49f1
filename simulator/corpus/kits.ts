import { DEMO_FAMILY, demoBranding, renderParcelKit } from '../kits.ts'
import type { Seed } from '../seed.ts'

export const kits: Seed = {
  kind: 'kit',
  source: 'demo',
  records: [{ html: renderParcelKit(demoBranding), family: DEMO_FAMILY }],
}
