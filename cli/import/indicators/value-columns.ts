// Chooses the columns of a table that hold its indicators.
import { isIndicator } from '../../../shared/engines/lists/list-reader.ts'
import { screenValue } from '../../../shared/engines/lists/screen.ts'
import { parseDomain } from '../../../shared/identifiers/domain.ts'
import { parseIndicator } from '../../../shared/identifiers/indicator.ts'
import { attempt } from '../../../shared/identifiers/invalid.ts'
import { refang } from '../../../shared/identifiers/refang.ts'
import { getUrlHost } from '../../../shared/identifiers/url.ts'
import { Unreadable } from '../../read-text.ts'
import { cleanCell } from '../cells.ts'
import { getKeys, isSecretColumn, toKey } from '../columns.ts'
import { findTopic, toWords } from '../labels.ts'
import type { Cells } from '../row.ts'

export interface ValueColumns {
  /** Whether the column of this name is read. It also answers for a member that the sample did not show. */
  isRead(name: string): boolean
  /** Why a column that holds indicators is not read. */
  leftOut: Record<string, string>
}

/** Each holds indicators of any type, so that the other columns describe it. The best comes first. */
const GENERAL = ['value', 'indicator', 'ioc', 'iocvalue', 'indicatorvalue', 'observable', 'indicators', 'iocs', 'data']
const TYPED = new Set(getKeys('value'))
const ACCUSING =
  /^(c2s?|c c|cnc)\b|^((malicious|phishing|download|payload|distribution|attacker|sample|file) )(urls?|domains?|ips?|hosts?|hash|md5|sha ?1|sha ?256)\b|^(sha ?1|sha ?256|md5)( ?(hash|sum))?$|^(domain ip|ip domain)$/
/** Beside another column, these may name the machine that saw the attack, or that suffered it. */
const EITHER_SIDE = new Set(['srcip', 'dstip', 'host', 'hostname', 'address'])
const PERSON = /^(email|phone)/
const LINK = /^ur[li]s?$/

const TOPICS = {
  harmless: 'its name says that they are harmless',
  reference: 'its name says that they are references',
  bystander: 'its name says that they are victims or sensors',
  file: 'its name says that they are files',
  'no file hash': "its name says that they are no files' hashes",
}

export function chooseValueColumns(sample: Cells[], given: string | undefined): ValueColumns {
  const names = [...new Set(sample.flatMap(Object.keys))].slice(0, 1000)
  const filled = names.filter((name) => !isSecretColumn(name) && holdsIndicators(sample, name))
  const choose = (keys: string[], why: string, isAlsoRead = (_: string) => false): ValueColumns => {
    const isRead = (name: string) => keys.includes(toKey(name)) || isAlsoRead(name)
    const explain = (name: string) => TOPICS[findTopic(name) as keyof typeof TOPICS] ?? why
    return {
      isRead,
      leftOut: Object.fromEntries(filled.filter((name) => !isRead(name)).map((name) => [name, explain(name)])),
    }
  }
  if (given) return choose(listNamedColumns(given).map(toKey), '--column names another')

  const isEmpty = (name: string) => sample.every((row) => cleanCell(row[name]) === undefined)
  // A sample may hold nothing but file names under `value`, which makes no indicator of the link beside them.
  const general =
    GENERAL.find((key) => filled.some((name) => toKey(name) === key)) ??
    names
      .filter((name) => !isEmpty(name))
      .map(toKey)
      .find((key) => /value$/.test(key) && GENERAL.includes(key))
  // JSON records may each use another of these names.
  const isAbsent = (name: string) => !names.includes(name) && GENERAL.includes(toKey(name))
  if (general) return choose([general], 'it describes the indicator of its row', isAbsent)

  const isTyped = (name: string) => TYPED.has(toKey(name)) || (ACCUSING.test(toWords(name)) && !findTopic(name))
  const typed = filled.filter(isTyped)
  const things = typed.filter((name) => !PERSON.test(toKey(name)))
  const chosen = things.length > 0 ? things : typed
  const doubtful = chosen.find((name) => isDoubtful(name, chosen, sample))
  if (doubtful) {
    const others = chosen.filter((name) => !isDoubtful(name, chosen, sample))
    throw askForColumn(`has the column ${doubtful}, which may hold references, sensors or victims`, others, chosen)
  }
  const unnamed = filled.filter((name) => !findTopic(name))
  if (chosen.length === 0 && unnamed.length > 0 && !names.some((name) => toKey(name) === 'value'))
    throw askForColumn('has no column whose name says that it holds indicators', unnamed.slice(0, 1), unnamed)
  if (names.length > 0 && !names.some(isTyped))
    throw new Unreadable('has no column of indicators. If it has one, name it with --column value=NAME')
  // A column that is empty in the sample may be filled further down.
  const late = (name: string) => isTyped(name) && !mayBeBystander(toKey(name))
  const keys = [...chosen, ...names.filter((name) => (chosen.length > 0 ? late(name) && isEmpty(name) : isTyped(name)))]
  const why = 'its name does not say that they are malicious'
  return choose(keys.map(toKey), why, (name) => !names.includes(name) && late(name))
}

/** `--column value=ip,domain` names two. A name may hold a comma too. */
export function listNamedColumns(given: string): string[] {
  return [given, ...given.split(',')]
}

function mayBeBystander(key: string): boolean {
  return EITHER_SIDE.has(key) || PERSON.test(key) || LINK.test(key)
}

function listTexts(sample: Cells[], name: string): string[] {
  return sample.flatMap((row) => [row[name]].flat().map(cleanCell)).filter((cell) => typeof cell === 'string')
}

function holdsIndicators(sample: Cells[], name: string): boolean {
  const isOne = (text: string) => {
    const screened = screenValue(text.slice(0, 8192).split(/[,;]?\s+(?![[(])/, 1)[0] ?? '', false)
    return isIndicator(text) ? 'value' in screenValue(text, false) : 'value' in screened && isIndicator(screened.value)
  }
  return listTexts(sample, name).some(isOne)
}

function isDoubtful(name: string, chosen: string[], sample: Cells[]): boolean {
  const others = chosen.filter(
    (other) => other !== name && sample.some((row) => cleanCell(row[name]) && cleanCell(row[other])),
  )
  if (others.length === 0) return false
  if (!LINK.test(toKey(name))) return EITHER_SIDE.has(toKey(name))
  // A link is the attacker's where it is defanged, or is on a host that its row names.
  return !sample.every((row) => {
    const link = cleanCell(row[name])
    if (typeof link !== 'string' || refang(link) !== link) return true
    const host = attempt((text) => getUrlHost(parseIndicator(text, 'url').value), link)
    const hosts = others.map((other) => refang(String(row[other])))
    return !host || hosts.some((one) => one === host || `.${host}`.endsWith(`.${attempt(parseDomain, one)}`))
  })
}

function askForColumn(problem: string, likely: string[], all: string[]): Unreadable {
  const toFlag = (names: string[]) =>
    `--column ${/^[\w,]+$/.test(names.join()) ? `value=${names}` : `"value=${names}"`}`
  const first = likely.length > 0 ? likely : all.slice(0, 1)
  const several = all.length > first.length ? `, or ${toFlag(all)} for all` : ''
  return new Unreadable(`${problem}. Name those to read, as in ${toFlag(first)}${several}`)
}
