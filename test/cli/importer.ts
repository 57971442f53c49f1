import { vi } from 'vitest'
import { type ImportOptions, importFile } from '../../cli/import/import-file.ts'
import { createReport } from '../../cli/import/report.ts'
import { useTerminal } from './terminal.ts'

/** A function that gives the report on a file, and the records that would be sent. */
export function useImporter() {
  const { write } = useTerminal()
  vi.spyOn(console, 'error').mockImplementation(() => {})
  return async (content: string | Uint8Array, given: Partial<ImportOptions> = {}, name = 'export') => {
    const records: any[] = []
    const send: ImportOptions['send'] = async (batch) => {
      records.push(...batch.records)
      return { imported: batch.records.length, rejected: [] }
    }
    const options = { columns: {}, defaults: {}, send, ...given }
    const path = write(name, content)
    const report = createReport(path, options)
    await importFile(path, options, report)
    return { ...report, records, values: records.map(({ value }) => value) }
  }
}
