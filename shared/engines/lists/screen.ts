import { doubtDomain } from '../../identifiers/extract/names.ts'
import { namesFile } from '../../identifiers/file-name.ts'
import { refang } from '../../identifiers/refang.ts'
import { describeBystander } from './bystanders.ts'
import { A_PATTERN } from './entry.ts'

/** `isAmbiguous` is for a name such as `invoice.zip`, which is a valid domain and more often a file. */
export type Screened = { value: string; isAmbiguous: boolean } | { skipped: string }

export const A_FILE_NAME = 'a file name'

/** `*.bad.example`, `.bad.example` and `*://bad.example/*` all mean what a listed domain does. */
const WHOLE_DOMAIN = /^(?:(?:\*|https?):\/\/(?=\*\.|[^/]*\/\*$))?(?:\*{0,2}\.)?([^\s*/:@]+)(?:\/\*)?$/i
const HOST = /^(?:[a-z]+:\/\/)?([^/:?#]*)/i
/** Android and Java write a package's name backwards. */
export const PACKAGE_NAME: RegExp = /^(?:com|org|net)\./

/** Opens a wildcard, and holds back what only looks like an indicator. Whether the rest is one is for its parser. */
export function screenValue(text: string, isTyped: boolean): Screened {
  const plain = refang(text)
  const name = WHOLE_DOMAIN.exec(plain)?.[1]
  const host = (name ?? HOST.exec(plain)?.[1] ?? '').toLowerCase().replace(/\.$/, '')
  if (host.includes('*') || /^[^?]*\/\*$/.test(name ?? plain)) return { skipped: A_PATTERN }
  const bystander = describeBystander(host)
  if (bystander) return { skipped: bystander }
  if (!name || !host.includes('.') || /^\+|[|,;]|\.\d+$/.test(host)) return { value: name ?? text, isAmbiguous: false }

  const isDomain = isTyped || plain !== text.trim()
  const doubt = doubtDomain(host, { before: '', after: '', isDefanged: isDomain })
  if (doubt === 'file_name') return { skipped: A_FILE_NAME }
  if (doubt === 'unknown_suffix') return { skipped: 'a name that does not end in a top-level domain' }
  // A list holds no code, so `user.top` is a domain there, and `config.py` is still in doubt.
  const mayBeFile = () => PACKAGE_NAME.test(host) || namesFile(host.slice(host.lastIndexOf('.') + 1)) === 'usually'
  return { value: name, isAmbiguous: doubt === 'ambiguous' || (doubt === 'code' && mayBeFile()) }
}
