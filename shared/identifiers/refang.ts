/** Undoes the ways in which reports defuse an indicator, and trims what copying and pasting adds. */
export function refang(text: string): string {
  return text
    .replace(/[\u200b\u2060\ufeff]/g, '')
    .trim()
    .replace(/ ?[[({](?:\.|dot)[\])}] ?/gi, '.')
    .replace(/ ?[[({](?:@|at)[\])}] ?/gi, '@')
    .replace(/\[(:\/\/|:|\/)\]/g, '$1')
    .replace(/^h(?:xx|\*\*)p(s?):/i, 'http$1:')
    .replace(/^fxp:/i, 'ftp:')
}
