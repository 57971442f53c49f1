import { isObject } from '../../platform/is-object.ts'
import { IN_ALLOW_LIST } from './entry.ts'
import { namesAllowList, namesDenyList } from './harmless.ts'
import type { Entry } from './json-entries.ts'
import { isIndicator } from './list-reader.ts'

type Members = Record<string, unknown>

/** A string or a record that a list blocks, or anything else that stands in such a list. */
export type JsonItem = { item: unknown } | { skipped: string }

export interface JsonListOptions {
  /** Tells a record from an object that only holds lists. */
  isRecord(object: Members): boolean
  /** Members to read, whatever they are called. */
  isWanted?(name: string): boolean
}

export const TYPED_LIST: RegExp =
  /^(domains?|hosts|hostnames|ips?|ipv[46]|cidrs|urls?|hashes|md5|sha1|sha256|wallets|indicators|iocs)$/i
const BYSTANDERS = /victim|target|reference|^refs$|^sources$|file_?names/i

/** The items of a parsed entry. A name says whether a list blocks or allows; a document's only list blocks. */
export function readJsonLists(value: unknown, { list = '', isFrame }: Entry, options: JsonListOptions): JsonItem[] {
  return isFrame && isObject(value) ? openMembers(value, options, true) : open(value, list, options)
}

function open(value: unknown, name: string, options: JsonListOptions): JsonItem[] {
  if (namesAllowList(name)) return [value].flat().map(() => ({ skipped: IN_ALLOW_LIST }))
  if (Array.isArray(value))
    return value.flatMap((item) => (Array.isArray(item) ? [{ item }] : open(item, name, options)))
  if (typeof value === 'string' && BYSTANDERS.test(name) && !options.isWanted?.(name)) return leaveOut(value, name)
  const isContainer = isObject(value) && Object.values(value).some(isNested) && !options.isRecord(value)
  return isContainer ? openMembers(value, options, false) : [{ item: value }]
}

function openMembers(object: Members, options: JsonListOptions, isFrame: boolean): JsonItem[] {
  const hasOneList = !isFrame && Object.values(object).filter(isNested).length === 1
  const isNamed = (name: string) =>
    TYPED_LIST.test(name) || namesDenyList(name) || namesAllowList(name) || options.isWanted?.(name)
  return Object.entries(object).flatMap(([name, member]) =>
    isNested(member) && (hasOneList || isNamed(name)) ? open(member, name, options) : leaveOut(member, name),
  )
}

function isNested(value: unknown): value is object {
  return typeof value === 'object' && value !== null
}

/** Counts what could have been an indicator. */
function leaveOut(value: unknown, name: string): JsonItem[] {
  if (isNested(value)) return Object.values(value).flatMap((member) => leaveOut(member, name))
  const member = /^[a-z_ -]{1,30}$/i.test(name) ? `the member "${name}"` : 'a member'
  return typeof value === 'string' && isIndicator(value)
    ? [{ skipped: `in ${member}, which is not named as a block list` }]
    : []
}
