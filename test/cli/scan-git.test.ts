import { spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { beforeEach, describe, expect, test } from 'vitest'
import { ROOT } from '../../cli/runtime/workers.ts'
import { fakeSecret } from '../../simulator/fake-secrets.ts'
import { GIT_VARIABLES, runGit } from '../support/git.ts'
import { COMMAND, useTerminal } from './terminal.ts'

const { cwd, redshank, runWith, write } = useTerminal(() => GIT_VARIABLES)
const git = (...args: string[]) => runGit(cwd, ...args).trim()
const token = (seed: string) => fakeSecret('github_pat', seed)
const toUtf16 = (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le')
const PICTURE = Buffer.concat([
  Buffer.from('\x89PNG\r\n\x1a\n', 'latin1'),
  Buffer.alloc(300_000, '\0\x01\n\xfe', 'latin1'),
])

type Files = Record<string, string | Buffer>

function stage(files: Files): void {
  for (const [name, content] of Object.entries(files)) write(name, content)
  git('add', '--all')
}

function commit(files: Files, message = 'Change'): string {
  stage(files)
  git('commit', '--allow-empty', '-m', message)
  return git('rev-parse', 'HEAD')
}

const findPlaces = async (...args: string[]) =>
  JSON.parse((await redshank('scan', '--json', ...args)).stdout).findings.map(({ file, line, commit }: any) =>
    `${file}:${line} ${commit ?? ''}`.trim(),
  )

beforeEach(() => {
  for (const name of readdirSync(cwd)) rmSync(join(cwd, name), { recursive: true })
  git('init', '--initial-branch', 'main')
})

describe('--staged', () => {
  test('it reads what the index adds, from before the first commit and whatever git is set to print', async () => {
    stage({ 'b/clé one.env': `A=1\nB=${token('a')}\n`, '.gitattributes': '*.env diff=hide\n' })
    write('b/clé one.env', 'A=1\n')
    write('unstaged.env', token('b'))
    const settings = 'color.ui=always diff.noprefix=true diff.external=true diff.hide.textconv=true diff.context=0'
    for (const setting of settings.split(' ')) git('config', ...setting.split('='))
    expect(await findPlaces('--staged')).toEqual(['b/clé one.env:2'])
    expect(await findPlaces('--staged', '.gitattributes')).toEqual([])
    expect((await redshank('scan', '--staged', '--exclude', 'b/')).code).toBe(0)
  })

  test('removing, moving or editing beside a secret passes, and replacing a key does not', async () => {
    const key = (seed: string) => `${fakeSecret('private_key', seed)}\n`
    commit({ 'a.env': `${token('a')}\n${token('b')}\n`, 'old.env': token('c'), 'gone.env': token('d'), key: key('a') })
    git('mv', 'old.env', 'new.env')
    git('rm', 'gone.env')
    stage({ 'a.env': `${token('a')}\nPORT=80\n` })
    expect(await redshank('scan', '--staged')).toMatchObject({ code: 0, stdout: expect.stringMatching(/^CLEAN/) })
    stage({ key: key('b') })
    expect(await findPlaces('--staged')).toEqual(['key:1'])
  })

  test('text that git calls binary is read for what it adds, and a picture is named and passes', async () => {
    commit({ '.gitattributes': '*.lock -diff\n', 'deploy.ps1': toUtf16(`${token('old')}\r\n`) })
    stage({ 'a.png': PICTURE })
    expect(await redshank('scan', '--staged')).toMatchObject({ code: 0, stdout: expect.stringContaining('a.png') })
    stage({ 'deploy.ps1': toUtf16(`${token('old')}\r\n${token('new')}\r\n`), 'empty.lock': '', 'z.lock': token('z') })
    expect(await findPlaces('--staged')).toEqual(['deploy.ps1:2', 'z.lock:1'])
  })
})

describe('--history', () => {
  test('each secret has the commit that added it, on any branch, in a merge or in a message', async () => {
    const root = commit({ 'a.env': `\n${token('root')}\n`, 'logo.png': PICTURE })
    commit({ 'a.env': '\n' }, `Remove it\n\ncommit ${'0'.repeat(40)}\ndiff --git a/x b/x`)
    git('switch', '--create', 'side')
    const side = commit({ 'side.ps1': toUtf16(token('wide')), 'side.env': token('side') })
    git('switch', 'main')
    const told = commit({}, `Rotate\n\n- ${token('message')}`)
    git('merge', '--no-commit', '--no-ff', 'side')
    const merge = commit({ 'a.env': `\n\n${token('merge')}\n` })
    git('switch', '--create', 'unmerged')
    const unmerged = commit({ 'latin.txt': Buffer.from(`Zoë\n${token('latin')}`, 'latin1') })
    git('switch', 'main')

    const onMain = [`-:3 ${told}`, `a.env:3 ${merge}`, `side.env:1 ${side}`, `side.ps1:1 ${side}`]
    const all = [...onMain, `a.env:2 ${root}`, `latin.txt:2 ${unmerged}`]
    expect((await findPlaces('--history')).sort()).toEqual(all.sort())
    expect((await findPlaces('--history', `${root}..main`)).sort()).toEqual(onMain)
    expect(await findPlaces('--history', '--', 'latin.txt')).toEqual([`latin.txt:2 ${unmerged}`])

    const { stdout } = await redshank('scan', '--history')
    expect(stdout).toMatch(new RegExp(`^a.env:2 .* ${root.slice(0, 12)}$`, 'm'))
    expect(stdout).toContain('Skipped (binary): logo.png\nFLAGGED  6 secrets in 6 commits.')

    write('baseline.json', (await redshank('scan', '--history', '--json')).stdout)
    for (const what of ['--history', '.'])
      expect((await redshank('scan', what, '--baseline', 'baseline.json')).code).toBe(0)
  })

  test('thousands of findings are all printed', async () => {
    commit({ 'keys.txt': Array.from({ length: 3000 }, (_, n) => token(String(n))).join('\n') })
    expect(await findPlaces('--history')).toHaveLength(3000)
  })

  test('no commit, or a clone that lacks some, is no verdict', async () => {
    expect(await redshank('scan', '--history')).toMatchObject({ code: 2, stdout: expect.stringContaining('no commit') })
    commit({ 'a.env': token('a') })
    const tip = commit({ 'a.env': '' })
    commit({ 'b.txt': 'b' })
    write('.git/shallow', `${tip}\n`)
    for (const range of [[], ['HEAD']])
      expect(await redshank('scan', '--history', ...range)).toMatchObject({
        code: 2,
        stdout: expect.stringContaining('git fetch --unshallow'),
      })
    expect((await redshank('scan', '--history', 'HEAD~1..')).code).toBe(0)
  })
})

test('a wrong range, a missing git and a folder that is no repository are named', async () => {
  commit({})
  const refusal = (cause: string) => ({ code: 64, stdout: '', stderr: expect.stringContaining(cause) })
  expect(await redshank('scan', '--history', 'mian..HEAD')).toMatchObject(refusal('mian..HEAD'))
  expect(await redshank('scan', '--history=--output=x')).toMatchObject(refusal('--output=x'))
  expect(await redshank('scan', '--history', '')).toMatchObject(refusal('empty range'))
  expect(await runWith({ variables: { PATH: cwd } }, 'scan', '--staged')).toMatchObject(refusal('Is it installed?'))
  rmSync(join(cwd, '.git'), { recursive: true })
  for (const flag of ['--staged', '--history'])
    expect(await redshank('scan', flag)).toMatchObject(refusal('not a git repository'))
})

test('--gitignore never leaves out a tracked file', async () => {
  commit({ 'tracked.env': token('a') })
  write('.gitignore', '*.env\n')
  write('local.env', token('b'))
  expect(await findPlaces('.', '--gitignore')).toEqual(['tracked.env:1'])
})

describe("the manual's recipes", () => {
  const manual = readFileSync(join(ROOT, 'docs/scan.md'), 'utf8')
  const findBlock = (words: string) =>
    [...manual.matchAll(/```\w+\n(.*?)```/gs)].find(([block]) => block.includes(words))?.[1] ?? 'false'
  const tools = join(cwd, '.git/tools')

  /** Runs a script with `redshank` on the PATH. */
  function shell(script: string, variables = {}) {
    const PATH = [tools, dirname(process.execPath), process.env.PATH].join(delimiter)
    const env = { ...GIT_VARIABLES, PATH, PRE_COMMIT_HOME: join(tools, 'cache'), ...variables }
    const { status, stdout, stderr } = spawnSync('sh', ['-ec', script], { cwd, env, encoding: 'utf8' })
    return { status, output: stdout + stderr }
  }

  function expectCommitsGuarded(): void {
    write('app.env', `PORT=80\nTOKEN=${token('new')}\n`)
    expect(shell('git commit --all -m Replace')).toMatchObject({
      status: 1,
      output: expect.stringContaining('app.env:2'),
    })
    stage({ 'app.env': 'PORT=80\n', 'logo.png': PICTURE })
    expect(shell('git commit -m Remove')).toMatchObject({ status: 0 })
  }

  beforeEach(() => {
    mkdirSync(tools)
    symlinkSync(COMMAND, join(tools, 'redshank'))
    commit({ 'app.env': `PORT=80\nTOKEN=${token('old')}\n` })
  })

  test('the git hook stops a new secret, and lets its removal and a picture through', () => {
    expect(shell(findBlock('.git/hooks')).status).toBe(0)
    expectCommitsGuarded()
  })

  test.skipIf(spawnSync('pre-commit', ['--version']).status !== 0)('so does the pre-commit framework', () => {
    const hooks = dirname(
      write('.git/hooks-source/.pre-commit-hooks.yaml', readFileSync(`${ROOT}/.pre-commit-hooks.yaml`)),
    )
    for (const command of ['init', 'add --all', 'commit -m Hooks']) runGit(hooks, ...command.split(' '))
    const configure = (id: string) => ({
      '.pre-commit-config.yaml': findBlock('repos:')
        .replace('REDSHANK_GIT_URL', hooks)
        .replace('REDSHANK_COMMIT', runGit(hooks, 'rev-parse', 'HEAD').trim())
        .replace('id: redshank', `id: ${id}\n        language: system`),
    })
    commit(configure('redshank-files'))
    expect(shell('pre-commit run --all-files')).toMatchObject({
      status: 1,
      output: expect.stringContaining('app.env:2'),
    })
    stage({ ...configure('redshank'), 'fixtures/sample.env': token('sample') })
    expect(shell('pre-commit install').status).toBe(0)
    expectCommitsGuarded()
  })

  test('the global install that the framework makes can be prepared without any package', () => {
    for (const part of ['bin', 'package.json']) cpSync(join(ROOT, part), join(cwd, part), { recursive: true })
    const prepare = (npm_config_global: string) => shell('node bin/prepare.js', { npm_config_global }).status
    expect([prepare('true'), prepare('')]).toEqual([0, 1])
  })

  test("the workflow fails for a secret that a pull request adds and removes, and not for the base's", () => {
    const step = /run: (redshank .*)/.exec(findBlock('pull_request'))?.[1] ?? 'false'
    const runStep = () => {
      const { status } = shell(step, { GITHUB_BASE_REF: 'main' })
      return [status, JSON.parse(readFileSync(join(cwd, 'redshank.sarif'), 'utf8')).runs[0].results]
    }
    git('update-ref', 'refs/remotes/origin/main', 'HEAD')
    commit({ 'notes.txt': 'Nothing\n' })
    expect(runStep()).toEqual([0, []])
    const leak = commit({ 'notes.txt': token('leak') })
    commit({ 'notes.txt': 'Nothing\n' })
    expect(runStep()).toMatchObject([1, [{ ruleId: 'github_pat', properties: { commit: leak } }]])
  })
})
