// Makes listings from the rows of a table, or from JSON records.
import { MARKED_HARMLESS } from '../../../shared/engines/lists/entry.ts'
import { namesAllowList, saysHarmless } from '../../../shared/engines/lists/harmless.ts'
import { isIndicator } from '../../../shared/engines/lists/list-reader.ts'
import { cleanCell } from '../cells.ts'
import { getKeys, toKey } from '../columns.ts'
import { listAttribute } from '../formats/misp.ts'
import { toWords } from '../labels.ts'
import { combineMarkings, findMarking, type Marking, readDistribution, readMarking } from '../markings.ts'
import { type Cells, isTrue, type Row } from '../row.ts'
import { isTypeName } from './types.ts'
import { chooseValueColumns, type ValueColumns } from './value-columns.ts'

type Role = 'value' | 'type' | 'tlp' | 'distribution' | 'to_ids' | 'accusation' | 'acquittal' | 'remark' | null

const USES: Record<string, string> = { accusation: 'a verdict', acquittal: 'a verdict', remark: 'a remark' }
const REMARK =
  /\b(class|classification|verdict|status|category|categories|labels?|tags?|action|disposition|list|threat|reputation|result|notes?|comments?|descriptions?|details?|remarks?|context|reason|use|detection)\b/
const FALSE = /^(0|0\.0|false|f|no|n|falsch|faux|falso)$/i

export function isRemarkColumn(name: string): boolean {
  return REMARK.test(toWords(name))
}

export class IndicatorTable {
  readonly #values: ValueColumns
  readonly #named: Record<string, string>
  readonly #sample: Cells[]
  readonly #roles = new Map<string, Role>()

  /** `named` is what `--column` gave. */
  constructor(sample: Cells[], named: Record<string, string>) {
    this.#values = chooseValueColumns(sample, named.value)
    this.#named = named
    this.#sample = sample
  }

  get leftOut(): Record<string, string> {
    return this.#values.leftOut
  }

  /** What each column so far was read for. */
  getUses(): Record<string, string> {
    return Object.fromEntries([...this.#roles].flatMap(([name, role]) => (role ? [[name, USES[role] ?? role]] : [])))
  }

  /** `fields` are the row's other cells, from which a record takes its dates and names. */
  read(cells: Cells, line: number): { rows: Row[]; fields: Cells } {
    const values: [name: string, value: unknown][] = []
    const facts: Cells = {}
    const fields: Cells = {}
    let marking: Marking
    let isHarmless = false
    for (const name in cells) {
      const role = this.#getRole(name)
      if (role === null || role === 'remark') fields[name] = cells[name]
      const cell = role && cleanCell(cells[name])
      if (role === 'to_ids') facts.to_ids = cell ?? false
      if (!role || cell === undefined) continue
      if (role === 'value') for (const value of splitCell(cell)) values.push([name, value])
      else if (role === 'tlp') marking = combineMarkings(marking, readMarking(cell))
      else if (role === 'distribution') marking = combineMarkings(marking, readDistribution(cell))
      else if (role === 'type') facts.type ??= cell
      else if (role === 'remark') marking = combineMarkings(marking, findMarking(String(cell)))
      if (toKey(name) === 'category') facts.category = cell
      isHarmless ||= acquits(role, cell)
    }
    if (isHarmless) return { rows: [{ line, skipped: MARKED_HARMLESS }], fields }
    if (values.length === 0) return { rows: [{ line, listing: {}, marking }], fields }
    const rows = values.flatMap(([name, value]): Row[] => {
      if ('to_ids' in facts && 'type' in facts && 'category' in facts)
        return listAttribute({ ...facts, value }, line, {}, marking)
      // Beside a column such as `sha256`, a type may well be that of the file or the threat.
      const isForValue = values.length === 1 && (!isTypeName(name) || isTypeName(String(facts.type)))
      const type =
        (isForValue ? facts.type : undefined) ?? (/^(domain|fqdn|hostname)/.test(toKey(name)) ? 'domain' : undefined)
      return [
        { line, listing: { value, type }, marking, doubt: isTrue(facts.to_ids ?? true) ? undefined : 'without-to-ids' },
      ]
    })
    return { rows, fields }
  }

  #getRole(name: string): Role {
    let role = this.#roles.get(name)
    if (role === undefined) {
      role = this.#findRole(name)
      if (this.#roles.size < 1000) this.#roles.set(name, role)
    }
    return role
  }

  #findRole(name: string): Role {
    const key = toKey(name)
    const isField = (field: string) =>
      this.#named[field] ? toKey(this.#named[field]) === key : getKeys(field).includes(key)
    if (this.#values.isRead(name)) return 'value'
    if (isField('tlp')) return 'tlp'
    if (isField('type') || (!this.#named.type && key === 'indicator' && this.#holdsTypes(name))) return 'type'
    if (key === 'toids') return 'to_ids'
    if (/^(event|attribute|object)?distribution$/.test(key)) return 'distribution'
    if (/^(is)?(malicious|blocked|blacklisted)$/.test(key)) return 'accusation'
    if (namesAllowList(key.replace(/^is/, ''))) return 'acquittal'
    return isRemarkColumn(name) ? 'remark' : null
  }

  #holdsTypes(name: string): boolean {
    return this.#sample.some((row) => isTypeName(String(row[name])))
  }
}

function acquits(role: Role, cell: unknown): boolean {
  if (role === 'accusation') return FALSE.test(String(cell))
  if (role === 'acquittal') return isTrue(cell)
  const says = (text: string) => namesAllowList(text) || saysHarmless(text)
  return (role === 'remark' || role === 'type') && [cell].flat().some((one) => typeof one === 'string' && says(one))
}

/** A cell may hold several indicators. A comma in a URL belongs to it. */
function splitCell(cell: unknown): unknown[] {
  if (Array.isArray(cell)) return cell
  if (typeof cell !== 'string' || !/[\s,;|]/.test(cell)) return [cell]
  const parts = cell.split(cell.includes('/') ? /(?<![,;|\s])[,;|]?\s+/ : /[\s,;|]+/).filter(Boolean)
  return parts.length > 1 && parts.every(isIndicator) ? parts : [cell]
}
