import type { Kind } from '../shared/engines/staff/cell.ts'
import { readStaffList, type StaffList } from '../shared/engines/staff/staff-list.ts'
import { InvalidValue } from '../shared/identifiers/invalid.ts'
import { openText } from './import/open-text.ts'
import { warn } from './output.ts'
import { Unreadable } from './read-text.ts'
import { UsageError } from './usage-error.ts'

export interface ListFlags {
  column?: string[]
  encoding?: string
}

/** Has `read` make something of the text of a list or a table, and names the file in what is wrong with it. */
export async function readListFile<T>(
  path: string,
  { encoding }: ListFlags,
  read: (text: string) => T | Promise<T>,
): Promise<T> {
  try {
    const { head, text } = await openText(path, { encoding })
    if (/^\s*(\{|\[\s*["{])/.test(head))
      throw new Unreadable('is JSON, not a list or a table. To have `check` send it whole, write FIELD=@PATH')
    return await read((await Array.fromAsync(text)).join(''))
  } catch (error) {
    const isOfFile = error instanceof Unreadable || error instanceof InvalidValue
    throw isOfFile ? new UsageError(`${path} ${error.message}.`) : error
  }
}

/** Where it had to choose among columns, it says which it read. */
export function readStaff(path: string, kinds: Kind[], flags: ListFlags): Promise<StaffList> {
  return readListFile(path, flags, (text) => {
    const list = readStaffList(text, kinds, flags.column)
    if (list.people.length === 0) throw new Unreadable('holds no values')
    if (list.read.length > 0 && !flags.column) warn(`${path}: read the column ${list.read.join('; and ')}.`)
    return list
  })
}
