import { expect, test } from 'vitest'
import { groupDependencies } from './dependency.ts'
import { isManifestName } from './formats.ts'
import { readManifest } from './manifest.ts'

/** `name@version<what brings it in`, or `name origin`. */
function read(text: string, filename?: string): string[] {
  return groupDependencies(readManifest(text, filename))
    .flatMap(({ name, origin, versions }) =>
      versions.map(({ version, introducedBy }) =>
        origin === 'registry' ? `${name}@${version}${introducedBy ? `<${introducedBy}` : ''}` : `${name} ${origin}`,
      ),
    )
    .sort()
}

// One project in each format: an alias of `real`, a git dependency, and `@scope/app`, which needs `mid`, which needs
// another version of `real`.
const NPM_PROJECT = ['@scope/app@1.0.0', 'fork git', 'mid@2.0.0<@scope/app', 'real@3.0.0', 'real@4.0.0<@scope/app']
const npmFiles = {
  'package-lock.json 1': JSON.stringify({
    lockfileVersion: 1,
    dependencies: {
      '@scope/app': { version: '1.0.0', requires: { mid: '^2' } },
      fork: { version: 'github:owner/fork#abc' },
      mid: { version: '2.0.0', requires: { real: '^4' }, dependencies: { real: { version: '4.0.0' } } },
      old: { version: 'npm:real@3.0.0' },
    },
  }),
  'package-lock.json 3': JSON.stringify({
    lockfileVersion: 3,
    packages: {
      '': { dependencies: { '@scope/app': '^1', fork: 'owner/fork', old: 'npm:real@3' } },
      'node_modules/@scope/app': { version: '1.0.0', dependencies: { mid: '^2' } },
      'node_modules/@scope/app/node_modules/mid': { version: '2.0.0', dependencies: { real: '^4' } },
      'node_modules/@scope/app/node_modules/real': { version: '4.0.0' },
      'node_modules/fork': { version: '1.0.0', resolved: 'git+ssh://git@code.example/fork.git#abc' },
      'node_modules/old': { name: 'real', version: '3.0.0' },
    },
  }),
  'Yarn 1': `# yarn lockfile v1

"@scope/app@^1", "@scope/app@~1.0":
  version "1.0.0"
  dependencies:
    mid ">= 2"

fork@^1:
  version "1.0.0"
  resolved "git+https://code.example/fork.git#abc"

"mid@>= 2":
  version "2.0.0"
  optionalDependencies:
    real "^4"

"old@npm:real@3":
  version "3.0.0"

real@^4:
  version "4.0.0"
`,
  'Yarn 4': `__metadata:
  version: 8
"@scope/app@npm:^1, @scope/app@npm:~1.0":
  version: 1.0.0
  resolution: "@scope/app@npm:1.0.0"
  dependencies: { mid: "npm:^2" }
"fork@owner/fork":
  resolution: "fork@https://code.example/fork.git#commit=abc"
"mid@npm:^2":
  version: 2.0.0
  resolution: "mid@npm:2.0.0"
  dependencies: { real: ^4 }
"mid@patch:mid@npm%3A^2#optional!builtin<compat/mid>":
  version: 2.0.0
  resolution: "mid@patch:mid@npm%3A2.0.0#optional!builtin<compat/mid>::version=2.0.0"
"old@npm:real@3":
  version: 3.0.0
  resolution: "real@npm:3.0.0"
"own@workspace:.":
  resolution: "own@workspace:."
  dependencies: { "@scope/app": "npm:~1.0", fork: owner/fork, old: "npm:real@3" }
"real@npm:^4":
  version: 4.0.0
  resolution: "real@npm:4.0.0"
`,
  'pnpm 5': `lockfileVersion: 5.4
dependencies: { '@scope/app': 1.0.0_real@3.0.0, fork: code.example/fork/abc, old: /real/3.0.0 }
packages:
  /@scope/app/1.0.0_real@3.0.0: { dependencies: { mid: 2.0.0 } }
  /mid/2.0.0: { dependencies: { real: 4.0.0 } }
  /real/3.0.0: {}
  /real/4.0.0: {}
  code.example/fork/abc: { name: fork, version: 1.0.0, resolution: { commit: abc, type: git } }
`,
  'pnpm 6': `lockfileVersion: '6.0'
dependencies:
  '@scope/app': { version: 1.0.0(real@3.0.0) }
  fork: { version: code.example/fork/abc }
  old: { version: /real@3.0.0 }
packages:
  /@scope/app@1.0.0(real@3.0.0): { dependencies: { mid: 2.0.0 } }
  /mid@2.0.0: { dependencies: { real: 4.0.0 } }
  /real@3.0.0: {}
  /real@4.0.0: {}
  code.example/fork/abc: { name: fork, version: 1.0.0, resolution: { commit: abc, type: git } }
`,
  'pnpm 9': `lockfileVersion: '9.0'
importers:
  .:
    dependencies:
      '@scope/app': { version: 1.0.0(real@3.0.0) }
      old: { version: real@3.0.0 }
packages:
  '@scope/app@1.0.0': {}
  fork@https://codeload.code.example/fork/tar.gz/abc: { version: 1.0.0 }
  mid@2.0.0: {}
  real@3.0.0: {}
  real@4.0.0: {}
snapshots:
  '@scope/app@1.0.0(real@3.0.0)': { dependencies: { mid: 2.0.0 } }
  mid@2.0.0: { dependencies: { real: 4.0.0 } }
`,
  Bun: `{
  "lockfileVersion": 1,
  "workspaces": {
    "": { "dependencies": { "@scope/app": "^1", "fork": "owner/fork", "real": "3", }, },
  },
  "packages": {
    "@scope/app": ["@scope/app@1.0.0", "", { "dependencies": { "mid": "^2" } }, "sha512-"],
    "@scope/app/mid": ["mid@2.0.0", "", { "dependencies": { "real": "^4" } }, "sha512-"],
    "@scope/app/real": ["real@4.0.0", "", {}, "sha512-"],
    "fork": ["fork@github:owner/fork#abc", {}, "abc"],
    "real": ["real@3.0.0", "", {}, "sha512-"],
  }
}`,
}

const PYTHON_PROJECT = ['fork git', 'leaf@3.0<web-app', 'mid-ware@2.0<web-app', 'web-app@1.0']
const pythonFiles = {
  'requirements.txt': `--index-url https://index.example/simple
-e git+https://code.example/x.git@main#egg=fork
leaf==3.0 ; python_version < "3.13" \\
    --hash=sha256:00 \\
    --hash=sha256:11
    # via
    #   -c constraints.txt
    #   mid.ware
Mid_Ware[fast, safe] == 2.0  # via web-app
web-app==1.0
    # via -r requirements.in
`,
  'poetry.lock': `[[package]]
name = "fork"
version = "1"
python-versions = "*"
[package.source]
type = "git"
[[package]]
name = "leaf"
version = "3.0"
[[package]]
name = "mid-ware"
version = "2.0"
[package.dependencies]
leaf = { version = "*", optional = true }
[[package]]
name = "web-app"
version = "1.0"
[package.dependencies]
Mid_Ware = ">=2"
[metadata]
lock-version = "2.0"
`,
  'uv.lock': `version = 1
[[package]]
name = "fork"
source = { git = "https://code.example/fork" }
[[package]]
name = "leaf"
version = "3.0"
source = { registry = "https://index.example/simple" }
[[package]]
name = "mid-ware"
version = "2.0"
source = { registry = "https://index.example/simple" }
[package.optional-dependencies]
fast = [{ name = "leaf" }]
[[package]]
name = "own"
source = { virtual = "." }
dependencies = [{ name = "fork" }]
[package.dev-dependencies]
dev = [{ name = "web-app" }]
[[package]]
name = "web-app"
version = "1.0"
source = { registry = "https://index.example/simple" }
dependencies = [{ name = "mid-ware", version = "2.0" }]
`,
}

test.each([
  ...Object.entries(npmFiles).map(([format, text]) => ({ format, text, expected: NPM_PROJECT })),
  ...Object.entries(pythonFiles).map(([format, text]) => ({ format, text, expected: PYTHON_PROJECT })),
])('$format gives versions and what brings each in, also with a BOM and CRLF', ({ text, expected }) => {
  expect(read(text)).toEqual(expected)
  expect(read(`\uFEFF${text.replaceAll('\n', '\r\n')}`)).toEqual(expected)
})

test('a requirement has a version only where it is exact, and an address is not repeated', () => {
  const lines = [
    'a>=1',
    'b==1.*',
    'c',
    'd>=1,==1.5 -C x',
    '-r base.txt',
    './e',
    'f @ https://pat:pw@files.example/f.zip',
  ]
  expect(read([...lines, 'https://pat:pw@files.example/g.whl?token=t'].join('\n'))).toEqual([
    'a@null',
    'b@null',
    'base.txt other_file',
    'c@null',
    'd@1.5',
    'e local_path',
    'f url',
    'g.whl url',
  ])
})

test('bare names are Python only under the name of a requirements file', () => {
  expect(() => read('flask\nrequests\n')).toThrow('give filename')
  for (const name of ['requirements.txt', 'api\\Requirements-dev.txt', 'requirements/base.in'])
    expect(readManifest('flask\n', name)).toMatchObject([{ ecosystem: 'PyPI', name: 'flask' }])
  expect(['go.mod', 'app/yarn.lock', 'packages.txt'].map(isManifestName)).toEqual([true, true, false])
})

test.each([
  ['NuGet', '{"version":1,"dependencies":{"net8.0":{"Serilog":{"type":"Direct","resolved":"3.1.1"}}}}', ''],
  ['Composer', '{"content-hash":"0","packages":[]}', ''],
  ['Pipenv', '{"_meta":{"pipfile-spec":6},"default":{}}', ''],
  ['Cargo', '[[package]]\nname = "a"\nsource = "registry+https://index.example"\n', ''],
  ['pyproject.toml', '[project]\ndependencies = [\n  "flask>=3",\n]\n', ''],
  ['Go', 'module code.example/a\n\nrequire code.example/b v1.0.0\n', ''],
  ['conda', '# $ conda create --name a --file b\nnumpy=1.26=py311\n', 'requirements.txt'],
  ['Bower', '{"dependencies":{"jquery":"3"}}', 'web/bower.json'],
])('%s is refused by name', (title, text, filename) => {
  expect(() => read(text, filename)).toThrow(new RegExp(`^is (a )?${title}.*which is not read`))
})
