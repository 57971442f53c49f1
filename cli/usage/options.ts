import { InvalidArgumentError, Option } from 'commander'
import { Command } from './command.ts'

/** A command that calls the service. */
export function serviceCommand(name: string, description: string): Command {
  return new Command(name)
    .description(description)
    .optionsGroup('The service:')
    .option('--url <url>', "Its address. Default: REDSHANK_URL, the state folder's, then http://127.0.0.1:8787")
    .option('--state <dir>', 'The state folder of a local one. Default: .redshank')
    .optionsGroup('Options:')
    .option('--json', 'Print JSON')
}

/** A command that calls the service with an API key. */
export function customerCommand(name: string, description: string): Command {
  return serviceCommand(name, description).option('--key <key>', 'The API key. Default: REDSHANK_API_KEY')
}

/** A command that calls the service with the admin token. */
export function operatorCommand(name: string, description: string): Command {
  return serviceCommand(name, description).addHelpText(
    'after',
    '\nThe admin token comes from ADMIN_TOKEN (the environment or .env), or from the state folder.',
  )
}

export function portOption(): Option {
  return new Option('--port <n>', 'The port on loopback; 0 takes a free one').default(8787).argParser((text) => {
    if (/^\d{1,5}$/.test(text) && Number(text) <= 65_535) return Number(text)
    throw new InvalidArgumentError('--port must be a number from 0 to 65535.')
  })
}

export function encodingOption(): Option {
  const description = 'Such as windows-1251 or shift_jis. UTF-8, UTF-16 and Windows-1252 need none'
  return new Option('--encoding <name>', description).argParser((name) => {
    try {
      return new TextDecoder(name).encoding
    } catch {
      throw new InvalidArgumentError('Give a name from the Encoding Standard, such as utf-16le or windows-1251.')
    }
  })
}

/** A choice may be written in any case, and with dashes for its underscores. */
export function choiceOption(flags: string, description: string, choices: readonly string[]): Option {
  const option = new Option(flags, description).choices(choices)
  const { parseArg } = option
  return option.argParser((text) => parseArg?.(text.toLowerCase().replaceAll('-', '_'), undefined))
}

export function everyOption(description: string): Option {
  return choiceOption('--every <interval>', description, ['once', 'hour', 'day', 'week', 'month'])
}

export function parseNumber(text: string): number {
  if (!/^\d+(\.\d+)?$/.test(text)) throw new InvalidArgumentError('It must be a number, such as 25 or 0.5.')
  return Number(text)
}

/** For an option that may be given more than once. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value]
}

/** For names that are separated by commas, in an option that may be given more than once. */
export function collectNames(text: string, earlier: string[] = []): string[] {
  return [...earlier, ...text.split(',').map((name) => name.trim())]
}
