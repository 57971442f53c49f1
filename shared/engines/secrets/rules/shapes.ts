/** Makes patterns for a run of one alphabet: of one length, or of any between two. */
function runOf(alphabet: string): (least: number, most?: number) => RegExp {
  return (least, most = least) => new RegExp(`[${alphabet}]{${least},${most}}`)
}

type Shape = ReturnType<typeof runOf>

export const hex: Shape = runOf('0-9a-fA-F')
export const alnum: Shape = runOf('A-Za-z0-9')
export const lower: Shape = runOf('a-z0-9')
export const upper: Shape = runOf('A-Z0-9')
export const urlSafe: Shape = runOf('\\w-')
/** With any padding counted in the length. */
export const base64: Shape = runOf('A-Za-z0-9+/=')

export const UUID: RegExp = /[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}/
