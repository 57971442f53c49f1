import { type ChildProcess, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { lockState } from './lock.ts'

/** It takes the lock at a given moment, so that racers meet however unevenly they were woken. */
const RACER = `
  import { lockState } from ${JSON.stringify(new URL('./lock.ts', import.meta.url).href)}
  let lock
  process.on('message', async ({ folder, at }) => {
    if (!folder) return process.send(lock.release() ?? 'released')
    while (Date.now() < at);
    process.send(await lockState(folder).then((taken) => (lock = taken) && 'runs', (error) => error.message))
  })
  process.send('ready')`

function startProcess(program: string, args: string[], env = process.env): ChildProcess {
  const child = spawn(program, args, { env, stdio: ['ignore', 'inherit', 'inherit', 'ipc'] })
  onTestFinished(() => void child.kill('SIGKILL'))
  return child
}

async function startRacer(env?: NodeJS.ProcessEnv): Promise<ChildProcess> {
  const racer = startProcess(process.execPath, ['--input-type=module', '-e', RACER], env)
  await once(racer, 'message')
  return racer
}

const startRacers = (env?: NodeJS.ProcessEnv) => Promise.all([1, 2, 3, 4].map(() => startRacer(env)))

async function ask(racer: ChildProcess, message: object): Promise<string> {
  racer.send(message)
  return (await once(racer, 'message'))[0]
}

async function kill(child: ChildProcess) {
  child.kill('SIGKILL')
  await once(child, 'exit')
}

function makeFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), 'redshank-lock-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  return folder
}

/** Returns the one winner. */
async function race(racers: ChildProcess[], folder: string): Promise<ChildProcess> {
  const at = Date.now() + 5
  const answers = await Promise.all(racers.map((racer) => ask(racer, { folder, at })))
  const refusals = answers.filter((answer) => answer !== 'runs')
  expect(refusals).toEqual(racers.slice(1).map(() => expect.stringMatching(/^Another service.* uses /)))
  return racers[answers.indexOf('runs')]
}

const readRecord = (folder: string) => readFileSync(join(folder, 'running'), 'utf8')
const readOwner = (folder: string) => Number.parseInt(readRecord(folder), 10)

/** As version 1.1.0 writes it. */
function writeReleasedRecord(folder: string, processes: ChildProcess[]) {
  const describe = ({ pid }: ChildProcess) =>
    execFileSync('ps', ['-p', String(pid), '-o', 'pid=,lstart=,comm='], { encoding: 'utf8' })
  const identities = processes.map((one) => describe(one).trim().replace(/\s+/g, ' '))
  writeFileSync(join(folder, 'running'), identities.join('\n'))
}

test('of starts at once on a new or a used folder, one runs and the others leave its lock alone', async () => {
  const [racers, used] = [await startRacers(), makeFolder()]
  for (let round = 0; round < 20; round++) {
    const folder = round % 2 ? used : join(makeFolder(), 'new')
    const winner = await race(racers, folder)
    expect(readOwner(folder)).toBe(winner.pid)
    await expect(lockState(folder)).rejects.toThrow(`Another service (process ${winner.pid}) uses ${folder}.`)
    await ask(winner, {})
    expect(existsSync(join(folder, 'running'))).toBe(false)
  }
})

test('of starts at once after kill -9, one takes over', async () => {
  const [racers, folder] = [await startRacers(), makeFolder()]
  for (let round = 0; round < 10; round++) {
    const winner = await race(racers, folder)
    expect(readOwner(folder)).toBe(winner.pid)
    await kill(winner)
    racers[racers.indexOf(winner)] = await startRacer()
  }
})

test('the lock holds where there is no ps', async () => {
  const [racers, folder] = [await startRacers({ PATH: '' }), makeFolder()]
  for (let round = 0; round < 100; round++) await ask(await race(racers, folder), {})
})

test('a service of version 1.1.0 is left alone while it lives, and its children are ended once it is killed', async () => {
  const [racers, folder] = [await startRacers(), makeFolder()]
  const [service, child, stranger] = [1, 2, 3].map(() => startProcess('sleep', ['600']))
  writeReleasedRecord(folder, [service, child])
  // This one has the id of a child that ended long ago.
  const record = `${readRecord(folder)}\n${stranger.pid} Thu Jan 1 00:00:00 2026 sleep`
  writeFileSync(join(folder, 'running'), record)

  const answers = await Promise.all(racers.map((racer) => ask(racer, { folder })))
  expect(answers).toEqual(racers.map(() => expect.stringContaining(`Another service (process ${service.pid}) uses`)))
  expect([readRecord(folder), child.signalCode]).toEqual([record, null])

  await kill(service)
  const ended = once(child, 'exit')
  const winner = await race(racers, folder)
  expect(await ended).toEqual([null, 'SIGKILL'])
  expect([readOwner(folder), stranger.signalCode]).toEqual([winner.pid, null])
})
