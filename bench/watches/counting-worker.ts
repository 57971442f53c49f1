// An entry for the watches' Worker, whose object counts the rows that it writes to its own storage.
import app, { WatchesObject as Original } from '../../workers/watches/index.ts'

export default app

let rowsWritten = 0

/** Storing or deleting a value and setting the alarm are each billed as a row. */
function countCalls<Name extends string>(
  target: Record<NoInfer<Name>, (...args: never[]) => unknown>,
  ...names: Name[]
): void {
  for (const name of names) {
    const call = target[name].bind(target)
    target[name] = (...args) => {
      rowsWritten++
      return call(...args)
    }
  }
}

export class WatchesObject extends Original {
  constructor(state: DurableObjectState, env: ConstructorParameters<typeof Original>[1]) {
    const { sql, kv } = state.storage
    const exec = sql.exec.bind(sql)
    sql.exec = ((query: string, ...values: unknown[]) => {
      const cursor = exec(query, ...values)
      const rows = cursor.toArray()
      rowsWritten += cursor.rowsWritten
      return { toArray: () => rows }
    }) as typeof sql.exec
    countCalls(kv, 'put', 'delete')
    countCalls(state.storage, 'setAlarm')
    super(state, env)
  }

  countRowsWritten(): number {
    return rowsWritten
  }
}
