import { type Dictionary, parseDictionary } from 'structured-headers'
import { Rejection } from './rejection.ts'

/** Lower-case names, each with its field lines in the order received. */
export type Fields = Map<string, string[]>

/** A request as it was received. Nothing in it is decoded or resolved. */
export interface SignedRequest {
  method: string
  scheme: string
  authority: string
  path: string
  /** With its leading `?`, or empty. */
  query: string
  fields: Fields
}

export type SignedMessage = SignedRequest | { status: number; fields: Fields }

export function toFields(lines: [name: string, value: string | string[]][]): Fields {
  const groups = Map.groupBy(lines, ([name]) => name.toLowerCase())
  return new Map([...groups].map(([name, group]) => [name, group.flatMap(([, value]) => value)]))
}

/** RFC 9421, 2.1: repeated lines are trimmed and joined by a comma and a space. */
export function getField(fields: Fields, name: string): string | undefined {
  return fields
    .get(name)
    ?.map((line) => line.trim())
    .join(', ')
}

export function parseDictionaryField(name: string, text: string): Dictionary {
  try {
    return parseDictionary(text)
  } catch {
    throw new Rejection('signature_malformed', `${name} is not a structured dictionary (RFC 9651).`)
  }
}
