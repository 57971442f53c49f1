import { Command as Commander, Option, type ParseOptionsResult } from 'commander'

/** It takes the command's arguments, then its options, and returns the exit code where that is not 0. */
type Implementation = (...given: never[]) => Promise<number> | Promise<void>

/** A command that throws instead of exiting, since commander's own code for a mistake is 1, which here means flagged. */
export class Command extends Commander {
  constructor(name: string) {
    super(name)
    this.exitOverride()
      .helpOption('-h, --help', 'Show this help')
      .configureHelp({ subcommandTerm: (command) => command.name() })
      .configureOutput({ outputError: (text, write) => write(text.replace(/^(error: )?/, 'redshank: ')) })
  }

  /** The implementation is loaded only when it runs, so that no command pays for another's libraries. */
  runs(load: () => Promise<Implementation>): this {
    return this.action(async () => {
      const run = await load()
      process.exitCode = (await run(...([...this.processedArgs, this.optsWithGlobals()] as never[]))) ?? 0
    })
  }

  /** Commander would take the next option for a forgotten value, and `--source --dry-run` would import for real. */
  override parseOptions(args: string[]): ParseOptionsResult {
    const words = args.includes('--') ? args.slice(0, args.indexOf('--')) : args
    const bare = this.options.find(({ required, long }) =>
      words.some((word, at) => required && word === long && /^-./.test(words[at + 1] ?? '')),
    )
    if (bare) this.error(`${bare.long} needs a value. Write one that starts with a dash as ${bare.long}=VALUE.`)
    return super.parseOptions(args)
  }
}

/** A command with actions, such as `keys create`. An action is named in any case, and its options may precede it. */
export class Group extends Command {
  addAction(action: Command, { isDefault = false } = {}): this {
    for (const { flags, long, parseArg } of action.options) {
      if (this.options.some((option) => option.long === long)) continue
      this.addOption(Object.assign(new Option(flags).hideHelp(), { parseArg }))
    }
    action.hook('preAction', () => {
      const isStray = (option: Option) =>
        this.getOptionValueSource(option.attributeName()) && !action.options.some(({ long }) => long === option.long)
      const stray = this.options.find(isStray)
      if (stray) this.error(`${this.name()} ${action.name()} takes no ${stray.long}.`)
    })
    return this.helpCommand(false)
      .configureHelp({ subcommandTerm: (command) => `${command.name()} ${command.usage()}` })
      .addCommand(action, { isDefault })
  }

  override parseOptions(args: string[]): ParseOptionsResult {
    const { operands, unknown } = super.parseOptions(args)
    const [action] = operands
    if (action === undefined) return { operands, unknown }
    const names = this.commands.map((command) => command.name())
    if (!names.includes(action.toLowerCase())) this.error(`The action must be one of: ${names.join(', ')}.`)
    return { operands: operands.with(0, action.toLowerCase()), unknown }
  }
}
