// Tells what a word with dots is. `bad.example`, `setup.exe`, `os.name` and `10.0.1.2` differ only by their ending and
// by what stands around them.
import { parse } from 'tldts'
import { namesFile } from '../file-name.ts'
import type { SkipReason } from './result.ts'

export interface Surroundings {
  /** The few characters on each side, within the line. */
  before: string
  after: string
  /** An author defuses only what could be clicked, so this settles most doubts. */
  isDefanged: boolean
}

/** Reserved for examples, or resolved outside the DNS root. */
const OTHER_SUFFIXES = new Set(['example', 'test', 'invalid', 'onion', 'i2p', 'bit', 'bazar'])

/** Objects and namespaces whose members are spelled like a domain. */
const CODE_OBJECT =
  /^(?:os|sys|self|this|window|document|location|navigator|console|process|system|wscript|adodb|java|android|req|res|request|response|user|file|item|event|data|pe|math|obj|args|config|options|[a-z])\./i
const COMMON_SUFFIX = /^(?:com|net|org|gov|edu|ru|cn|de|uk|co|me|ly|io|example)$/
const WINDOWS_PROGRAM = /^(?:chcp|command|format|mode|more|tree)\.com$/i
const PLATFORM = /^(?:asp|vb|ado|system|microsoft)\.(?:net|io)$/i

/** Why this name is not taken as a domain, or null if it is one. */
export function doubtDomain(styled: string, { before, after, isDefanged }: Surroundings): SkipReason | null {
  // Spam spells names in bold or wide letters, which a browser reads as plain ones.
  const name = styled.normalize('NFKC')
  const written = name.slice(name.lastIndexOf('.') + 1)
  const ending = written.toLowerCase()
  const asFile = namesFile(ending)
  if (asFile === 'always') return 'file_name'
  // One backslash or slash puts it in a path. Two put it at the start of one, as a host.
  const isInPath = /(?:^|[^\\/])[\\/]$|\w:?\\\\$/.test(before)
  const { isIcann } = parse(name.toLowerCase(), { extractHostname: false })
  if (!isIcann && !OTHER_SUFFIXES.has(ending)) return isInPath ? 'file_name' : 'unknown_suffix'
  // Paraguay registers names under com.py and the like, and publishers' tools mistake scripts for domains.
  if (isDefanged) return /^[^.]+\.py$/i.test(name) ? 'ambiguous' : null
  if (isInPath) return 'file_name'
  if (/^www\./i.test(name)) return null
  if (isCode(name, written, before, after)) return 'code'
  if (/^(?::\d+)?\/\S/.test(after)) return null
  if (/\b(?:file ?name|file|attachment)s?\W{1,4}$/i.test(before) && asFile !== 'never') return 'ambiguous'
  if (asFile === 'usually') return hasLongerSuffix(name) ? null : 'ambiguous'
  const isSpelledAsFile = /_[^.]*\.[^.]*$/.test(name) || (ending !== 'com' && /[A-Z].*[a-z]/.test(name))
  return WINDOWS_PROGRAM.test(name) || (asFile === 'sometimes' && isSpelledAsFile) ? 'ambiguous' : null
}

/** As `shop.com.py` and `page.surge.sh` have. */
function hasLongerSuffix(name: string): boolean {
  return parse(name.toLowerCase(), { allowPrivateDomains: true }).publicSuffix?.includes('.') ?? false
}

function isCode(name: string, ending: string, before: string, after: string): boolean {
  if (PLATFORM.test(name) || /(?:\$|[)\]]\.)$/.test(before)) return true
  if (COMMON_SUFFIX.test(ending)) return false
  // `WScript.Shell`, a detection such as `Trojan.Win`, or a sentence that lacks the space after its full stop.
  const isCapitalised = /[A-Z]/.test(ending) && /[a-z]/.test(name) && !/^(?:com|net|org|gov)$/i.test(ending)
  const isMember = CODE_OBJECT.test(name) && name.indexOf('.') === name.lastIndexOf('.')
  const isAppId = /^(?:com|org|net)\.[^.]+\./.test(name)
  return isCapitalised || isMember || isAppId || /^(?:\(| ?=)/.test(after)
}

/** Whether four numbers are a program's version, as in `Chrome/120.0.0.0` and `version 1.2.0.4`. */
export function isVersion(numbers: string, { before, after, isDefanged }: Surroundings): boolean {
  if (isDefanged || /^[:/]\d/.test(after)) return false
  const isAnnounced = /(?:(?:version|\bver|\bv|\bbuild|\brelease|\bsection|\bfirmware)s?\W{1,4}|[a-z]\/)$/i.test(before)
  return isAnnounced || numbers.endsWith('.0.0')
}
