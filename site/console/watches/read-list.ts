// What a pasted or uploaded list holds, through the one reader of staff lists.
import type { Kind } from '../../../shared/engines/staff/cell.ts'
import { ColumnFault } from '../../../shared/engines/staff/columns.ts'
import { readStaffList, type StaffList } from '../../../shared/engines/staff/staff-list.ts'
import { InvalidValue } from '../../../shared/identifiers/invalid.ts'

export const KIND_TITLES: Record<Kind, string> = {
  email: 'email addresses',
  phone: 'phone numbers',
  wallet: 'wallets',
  domain: 'domains',
}
export const KINDS = Object.keys(KIND_TITLES) as Kind[]

const LONGEST_REF = 200
const SAMPLED_ROWS = 300
const ROWS_PER_SHAPE = 5

/** A kind of subject that the list holds. */
export interface Content {
  kind: Kind
  /** The columns to choose from, by their place from 0, where their names do not tell. */
  candidates: number[]
}

export interface Survey {
  contents: Content[]
  /** Empty for a plain list. */
  columns: string[]
  /** Why it has no contents. */
  fault?: string
}

export interface Subject {
  value: string
  ref: string | null
  line: number
}

export interface Rejection {
  line: number
  reason: string
}

export interface List {
  /** Each once. */
  subjects: Subject[]
  rejected: Rejection[]
  repeats: number
  /** The columns that were read, in words. */
  read: string[]
}

/** Reading 50,000 rows once for each kind would hold up the page, so only a fault is looked for in them all. */
export function surveyList(text: string): Survey {
  const survey = surveyRows(takeSample(text))
  return survey.fault ? surveyRows(text) : survey
}

/** The first rows, and of the others a few with each pattern of punctuation, so that a rare kind is seen too. */
function takeSample(text: string): string {
  const rows = `${text}\n`.match(/(?:[^\n"]+|"[^"]*"|")*\n?/g) ?? []
  const shapes = Map.groupBy(rows.slice(SAMPLED_ROWS), (row) => row.replace(/[\p{L}\p{N}]+/gu, 'a'))
  const others = [...shapes.values()].slice(0, SAMPLED_ROWS).flatMap((same) => same.slice(0, ROWS_PER_SHAPE))
  return [...rows.slice(0, SAMPLED_ROWS), ...others].join('')
}

function surveyRows(text: string): Survey {
  const survey: Survey = { contents: [], columns: [] }
  if (!text.trim()) return survey
  if (text.includes('\0')) return { ...survey, fault: 'The file is not text. Save a workbook as CSV first.' }
  if (/^\s*(\{|\[\s*["{])/.test(text)) return { ...survey, fault: 'This is JSON. Give a plain list or a CSV file.' }
  for (const kind of KINDS) {
    try {
      const { people, columns, read } = readStaffList(text, [kind])
      if (people.some(({ subjects }) => subjects.length > 0)) survey.contents.push({ kind, candidates: [] })
      if (read.length > 0) survey.columns = columns
    } catch (error) {
      if (!(error instanceof InvalidValue)) throw error
      if (!(error instanceof ColumnFault)) return { contents: [], columns: [], fault: describeFault(error) }
      if (error.candidates.length > 0) survey.contents.push({ kind, candidates: error.candidates })
      survey.columns = error.columns
    }
  }
  if (survey.contents.length > 0) return survey
  const fault = 'No email address, domain, wallet or phone number with its + and country code was found in the list.'
  return { ...survey, fault }
}

/** The reader's advice names a flag of the command line, which is left out. */
function describeFault({ message }: InvalidValue): string {
  return `The list ${message.replace(/\. [^.]*--column.*|$/s, '.')}`
}

function readPeople(text: string, kinds: Kind[], asked: number[]): StaffList {
  try {
    return readStaffList(
      text,
      kinds,
      asked.map((at) => String(at + 1)),
    )
  } catch (error) {
    throw error instanceof InvalidValue ? new Error(describeFault(error)) : error
  }
}

/** `asked` and `refColumn` are places of columns, from 0. Nothing else of a table leaves the page. */
export function readList(text: string, kinds: Kind[], asked: number[], refColumn: number | null): List {
  const { people, read } = readPeople(text, kinds, asked)
  const named = people.flatMap(({ line, cells, subjects }) => {
    const ref = (refColumn !== null && cells[refColumn]?.trim().slice(0, LONGEST_REF).toWellFormed()) || null
    return subjects.map((value) => ({ value, ref, line }))
  })
  const subjects = [...Map.groupBy(named, ({ value }) => value).values()].flatMap((same) => same.slice(0, 1))
  const rejected = people.flatMap(({ line, faults }) => (faults.length > 0 ? { line, reason: faults.join(' ') } : []))
  return { subjects, rejected, repeats: named.length - subjects.length, read }
}
