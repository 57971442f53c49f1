import { UsageError } from './usage-error.ts'

export function parseChoice<const Choice extends string>(
  name: string,
  text: string,
  choices: readonly Choice[],
): Choice {
  const choice = choices.find((one) => one === text.toLowerCase().replaceAll('-', '_'))
  if (!choice) throw new UsageError(`${name} must be one of: ${choices.join(', ')}.`)
  return choice
}

export function parseNumber(name: string, text: string): number
export function parseNumber(name: string, text: string | undefined): number | undefined
export function parseNumber(name: string, text: string | undefined): number | undefined {
  if (text === undefined) return undefined
  if (!/^\d+(\.\d+)?$/.test(text)) throw new UsageError(`${name} must be a number, such as 25 or 0.5.`)
  return Number(text)
}

/** Exactly one word for each name. */
export function takeWords<const Names extends string[]>(
  command: string,
  words: string[],
  ...names: Names
): { [Index in keyof Names]: string } {
  if (words.length !== names.length)
    throw new UsageError(`Expected: redshank ${[command, ...names].join(' ')}. See --help for its options.`)
  return words as { [Index in keyof Names]: string }
}

/** Refuses an option that belongs to another action, which would otherwise be ignored. */
export function allowOptions(command: string, given: object, ...allowed: string[]): void {
  const stray = Object.keys(given).find((name) => !['url', 'state', 'json', ...allowed].includes(name))
  if (stray) throw new UsageError(`redshank ${command} takes no --${stray}.`)
}
