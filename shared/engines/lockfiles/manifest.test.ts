import { expect, test } from 'vitest'
import { groupDependencies } from './dependency.ts'
import { readManifest } from './manifest.ts'
import { parseNpmPackage } from './npm-spec.ts'

const read = (manifest: Parameters<typeof readManifest>[0]) =>
  groupDependencies(readManifest(manifest)).map(({ name, origin }) => `${name} ${origin}`)
const tarball = (name: string) => ({ version: '1.0.0', resolved: `https://registry.example/${name}/-/1.0.0.tgz` })

test('a package.json, also as text with a BOM', () => {
  const manifest = {
    dependencies: { plain: '^1', old: 'npm:@scope/real@2', near: 'file:../near', hub: 'owner/repo#main' },
    devDependencies: { plain: '~1.2', own: 'workspace:*', far: 'https://files.example/far.tgz', '../up': '1' },
  }
  const expected = [
    'plain registry',
    '@scope/real registry',
    'near local_path',
    'hub git',
    'own workspace',
    'far url',
    '../up invalid_name',
  ]
  expect(read(manifest)).toEqual(expected)
  expect(read(`\uFEFF${JSON.stringify(manifest)}`)).toEqual(expected)
})

test('a lockfile of version 2 or 3 gives each real package once, direct ones first', () => {
  const packages = {
    '': { dependencies: { zeta: '1', old: 'npm:real@1', far: 'https://files.example/far.tgz' } },
    'apps/web': { name: 'web', dependencies: { '@scope/ui': '1' } },
    'node_modules/deep': tarball('deep'),
    'node_modules/deep/node_modules/zeta': tarball('zeta'),
    'node_modules/@scope/ui': tarball('@scope/ui'),
    'node_modules/old': { name: 'real', ...tarball('real') },
    'node_modules/far': { resolved: 'https://files.example/far.tgz' },
    'node_modules/forked': { resolved: 'git+ssh://git@code.example/forked.git#abc' },
    'node_modules/packed': { resolved: 'file:vendor/packed.tgz' },
    'node_modules/web': { resolved: 'apps/web', link: true },
    'node_modules/zeta': { version: '1.0.0' },
  }
  expect(read({ lockfileVersion: 3, packages })).toEqual([
    '@scope/ui registry',
    'real registry',
    'far url',
    'zeta registry',
    'deep registry',
    'forked git',
    'packed local_path',
    'web workspace',
  ])
})

test('a lockfile of version 1', () => {
  const dependencies = {
    deep: { version: '1.0.0', dependencies: { nested: { version: '2.0.0' } } },
    old: { version: 'npm:real@1.0.0', requires: { deep: '1' } },
    forked: { version: 'github:owner/forked#abc' },
  }
  expect(read({ lockfileVersion: 1, dependencies })).toEqual([
    'real registry',
    'forked git',
    'deep registry',
    'nested registry',
  ])
})

test('what is no manifest or no name is refused', () => {
  for (const text of ['', '[]', '{}', 'Hello, world.']) expect(() => read(text)).toThrow('must be a package.json')
  expect(() => read('{"dependencies":')).toThrow('not valid JSON')
  expect(() => read('lockfileVersion: 9\n<<<<<<< HEAD\npackages:\n')).toThrow(
    /pnpm-lock.yaml that cannot be read at line/,
  )
  expect(() => read('# yarn lockfile v1\n\n<<<<<<< HEAD\n')).toThrow('line 3 cannot be read')
  expect(() => read('a==1\nnot a requirement')).toThrow('line 2 is no requirement')
  expect(() => read('[[package]]\nsource = { registry')).toThrow('not valid TOML')
  expect(() => read(`lockfileVersion: 9\na: [${'0,'.repeat(300_000)}]`)).toThrow('too large')
  expect(() => read({ dependencies: ['a'] })).toThrow('not an object')
  expect(() => read(`{"a":[${'{},'.repeat(400_000)}0]}`)).toThrow('more than 400000')
  expect(() => read(`{${'"a":0,'.repeat(500_000)}"b":0}`)).toThrow('more than 500000 members')
  expect(() => read({ dependencies: { ...Array(100_001).fill('1') } })).toThrow('more than 100000 packages')
  for (const name of ['', '..', 'a/b', 'a b', '@scope', 'a?b'])
    expect(() => parseNpmPackage(name)).toThrow('not an npm')
  expect(parseNpmPackage(' @scope/name@^1.2 ')).toMatchObject({ name: '@scope/name', version: null })
  expect(parseNpmPackage('name@1.2.3-rc.1')).toMatchObject({ name: 'name', version: '1.2.3-rc.1' })
})
