export interface CurlRequest {
  method?: string
  url: string
  /** They stand in double quotes, so that the shell fills in a variable. */
  headers: string[]
  body?: unknown
}

const LONGEST_LINE = 60

const quote = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`

/** A call to paste into a POSIX shell, one option to a line. */
export function writeCurl({ method = 'POST', url, headers, body }: CurlRequest): string {
  const hasBody = body !== undefined
  const json = JSON.stringify(body, null, (JSON.stringify(body) ?? '').length > LONGEST_LINE ? 2 : 0)
  const verb = method === (hasBody ? 'POST' : 'GET') ? '' : `-X ${method} `
  return [
    `curl ${verb}${url}`,
    ...[...headers, ...(hasBody ? ['Content-Type: application/json'] : [])].map((header) => `-H "${header}"`),
    ...(hasBody ? [`-d ${quote(json.replaceAll('\n', '\n  '))}`] : []),
  ].join(' \\\n  ')
}
