import assert from 'node:assert/strict'
import { execFile, spawn } from 'node:child_process'
import { delimiter } from 'node:path'
import { promisify } from 'node:util'
import { settingDefinitions } from '../../shared/platform/settings.ts'
import { MINUTE, sleep } from '../../shared/platform/time.ts'

type Variables = Record<string, string | undefined>

/** A user's shell: none of our settings, nothing of the test run, and nothing from our node_modules on PATH. */
const environment = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !(name in settingDefinitions || /^(VITEST|REDSHANK)/.test(name))),
  ),
  PATH: process.env.PATH?.split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
}

/** The program's standard output. It rejects if the program fails. */
export async function run(cwd: string, program: string, args: string[], variables: Variables = {}): Promise<string> {
  const options = { cwd, env: { ...environment, ...variables }, timeout: 15 * MINUTE, maxBuffer: 2 ** 26 }
  return (await promisify(execFile)(program, args, options)).stdout
}

/** Runs a command that starts the service, in a process group of its own as a terminal does, until it prints its key. */
export async function startServing(cwd: string, [program, ...args]: string[], variables: Variables = {}) {
  const child = spawn(program, args, { cwd, env: { ...environment, ...variables }, detached: true, stdio: 'pipe' })
  let output = ''
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (output += text))

  const signalGroup = (signal: NodeJS.Signals) => {
    try {
      process.kill(-Number(child.pid), signal)
    } catch {
      // The group has ended.
    }
  }
  const isRunning = async () =>
    new RegExp(`^\\s*${child.pid}\\s+[^Z\\s]`, 'm').test(await run(cwd, 'ps', ['-A', '-o', 'pgid=,stat=']))
  const waitUntil = async (what: string, isDone: () => Promise<boolean> | boolean, ms: number) => {
    for (const deadline = Date.now() + ms; !(await isDone()); await sleep(250)) {
      if (Date.now() < deadline) continue
      signalGroup('SIGKILL')
      assert.fail(`${program} ${args.join(' ')} did not ${what}:\n${output}`)
    }
  }
  /** Every process must end, workerd too, without an error. */
  const stopBy = async (send: () => void) => {
    const printed = output.length
    send()
    await waitUntil('stop', async () => !(await isRunning()), MINUTE)
    assert.doesNotMatch(output.slice(printed), /error/i)
  }

  await waitUntil('start', () => /key: \S+\s/.test(output) || child.exitCode !== null, 5 * MINUTE)
  assert.equal(child.exitCode, null, output)
  return {
    url: /running at (http:\S+)/.exec(output)?.[1] as string,
    apiKey: /key: (\S+)/.exec(output)?.[1] as string,
    getOutput: () => output,
    isRunning,
    /** Ctrl-C, which a terminal sends to the whole group. */
    interrupt: () => stopBy(() => signalGroup('SIGINT')),
    /** SIGTERM, which a supervisor sends to the first process alone. */
    terminate: () => stopBy(() => child.kill('SIGTERM')),
    /** `kill -9` of the first process, which leaves its children behind. */
    kill: () => child.kill('SIGKILL'),
    [Symbol.dispose]: () => signalGroup('SIGKILL'),
  }
}
