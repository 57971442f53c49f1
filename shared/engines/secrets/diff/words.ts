import { Buffer } from 'node:buffer'
import { type Piece, toPiece } from '../passage.ts'
import { isColoured, type Row, splitRuns } from './row.ts'

/** Whether a row has a mark of `--word-diff` or `--color-words` that no sign at its start accounts for. */
export function hasWordMarks(row: Row): boolean {
  const { text } = row
  const sign = text[0]
  if (sign !== '+' && (text.includes('{+') ? text.includes('+}') : text.includes('[-') && text.includes('-]')))
    return true
  if (!isColoured(row)) return false
  return splitRuns(row).some(({ colour }) => colour && sign !== (colour === 'green' ? '+' : '-'))
}

/** What a row of a diff by words leaves in the new file. A line that was removed whole leaves no line break. */
export function readWords(row: Row): Piece[] {
  const runs = splitRuns(row)
  const kept = runs.flatMap(({ colour, ...run }) => {
    if (colour === 'red') return []
    if (!colour) return isColoured(row) ? run : readMarks(run)
    // `--word-diff --color` prints both marks and colours.
    return run.text.startsWith('{+') ? readMarks(run) : { ...run, isNew: true }
  })
  const hasRemoval = runs.some(({ colour }) => colour === 'red') || row.text.includes('[-')
  if (hasRemoval && kept.every(({ text }) => !text.trim())) return []
  // Should this be a miscounted unified hunk after all, its added lines are still read.
  return row.text[0] === '+' ? kept.map((piece) => ({ ...piece, isNew: true })) : kept
}

/**
 * Git does not escape its marks, so `[-` in the file itself looks like one. A removal is therefore taken to start at
 * the last `[-` before its end, and never inside an addition: in doubt, text is kept.
 */
function readMarks({ text, offset }: Piece): Piece[] {
  const pieces: Piece[] = []
  let position = 0
  function take(end: number, kind: 'same' | 'new' | 'dropped'): void {
    const part = text.slice(position, end)
    if (kind !== 'dropped') pieces.push(toPiece(part, offset, kind === 'new'))
    offset += Buffer.byteLength(part)
    position = end
  }
  let removal = -1
  let isAdding = false
  for (const { 0: mark, index } of text.matchAll(/\[-|-\]|\{\+|\+\}/g)) {
    if (mark === (isAdding ? '+}' : '{+')) {
      take(index, isAdding ? 'new' : 'same')
      take(index + 2, 'dropped')
      isAdding = !isAdding
    } else if (mark === '[-' && !isAdding) removal = index
    else if (mark === '-]' && removal >= position) {
      take(removal, 'same')
      take(index + 2, 'dropped')
    }
  }
  take(text.length, isAdding ? 'new' : 'same')
  return pieces
}
