/** A spreadsheet runs a cell that starts with one of these, also after white space and in their full-width forms. */
const FORMULA = /^[\s\p{C}]*[=+\-@＝＋－＠]|^[\t\r]/u

/** An apostrophe keeps a formula text. Quotes keep a cell whole where a spreadsheet splits at another delimiter. */
function toCell(text: string): string {
  return `"${(FORMULA.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`
}

/** A CSV file for people to open in a spreadsheet. Its byte-order mark tells Excel that it is UTF-8. */
export function writeCsv(rows: string[][], delimiter = ','): string {
  return `\ufeff${rows.map((cells) => `${cells.map(toCell).join(delimiter)}\r\n`).join('')}`
}
