/** A call as one line to paste into a POSIX shell. */
export function formatCurl(url: string, apiKey: string, body: object): string {
  return `curl -s ${url} -H 'X-RS-API-KEY: ${apiKey}' -d '${JSON.stringify(body).replaceAll("'", `'\\''`)}'`
}
