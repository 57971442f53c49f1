import type { VNode } from 'preact'
import { useId, useState } from 'preact/hooks'
import { useAction } from '../hooks.ts'
import { Input } from '../ui/form.tsx'
import { Failure } from '../ui/layout.tsx'

/** Unlike `File.text`, it follows a byte-order mark, which Excel and PowerShell put before UTF-16. */
function readFile(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve(String(reader.result))
    reader.onerror = () => reject(new Error(`${file.name} could not be read.`))
    reader.readAsText(file)
  })
}

/** A file's text is not shown: an export may hold passwords. */
export function ListInput({ onText }: { onText(text: string): void }): VNode {
  const id = useId()
  const [file, setFile] = useState<{ name: string; text: string }>()
  const reading = useAction()
  const take = (next: typeof file) => {
    setFile(next)
    onText(next?.text ?? '')
  }
  const upload = ({ currentTarget }: { currentTarget: HTMLInputElement }) => {
    const chosen = currentTarget.files?.[0]
    if (chosen) reading.run(async () => take({ name: chosen.name, text: await readFile(chosen) }))
  }
  if (file) {
    return (
      <>
        <p class="advice">
          <bdi>{file.name}</bdi>{' '}
          <button type="button" class="link" onClick={() => take(undefined)}>
            Use another list
          </button>
        </p>
        {!file.text.trim() && <p class="caution">The file is empty.</p>}
        {file.text.includes('\ufffd') && !file.text.includes('\0') && (
          <p class="caution">Some letters could not be read, because the file is not UTF-8. Save it as CSV UTF-8.</p>
        )}
      </>
    )
  }
  return (
    <>
      <Input
        label="List"
        name="list"
        type="lines"
        hint="Email addresses, phone numbers, domains or wallets, one to a line. Or rows of a spreadsheet, with their header."
        onValue={onText}
      />
      <div class="field">
        <label for={id}>Or a file</label>
        <input id={id} type="file" aria-describedby={`${id}-hint`} onChange={upload} />
        <small id={`${id}-hint`}>
          Such as a CSV export of Google Workspace, Entra or an HR system. Only the subjects and their references are
          sent.
        </small>
      </div>
      <Failure error={reading.error} />
    </>
  )
}
