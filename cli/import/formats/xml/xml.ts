import { Unreadable } from '../../../read-text.ts'
import type { Rows } from '../../row.ts'
import { parseXml } from './elements.ts'
import { readOpenIoc } from './openioc.ts'
import { readStix1 } from './stix1.ts'

export async function* readXml(pieces: AsyncIterable<string>): Rows {
  const root = await parseXml(pieces)
  if (root?.name === 'STIX_Package') yield readStix1(root)
  else if (root?.name === 'ioc' || root?.name === 'OpenIOC') yield readOpenIoc(root)
  else throw new Unreadable('is XML, but neither STIX 1 nor OpenIOC. Export it as JSON or CSV')
}
