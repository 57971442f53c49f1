import { describe, expect, test } from 'vitest'
import { expandExample, fakeSecret } from '../../../simulator/fake-secrets.ts'
import { getFingerprint } from './describe.ts'
import { classifyToken, scanText } from './scan.ts'

const draw = (template: string, seed = '') => expandExample(template, seed).secret
const types = (text: string) => scanText(text).secrets.map((match) => match.type)
const encode = (text: string) => Buffer.from(text).toString('base64')
const dollar = '$'

const SPELLINGS = [
  'NAME=VALUE',
  'NAME: VALUE # note',
  'NAME := "VALUE"',
  'NAME ?= VALUE',
  "'NAME' => 'VALUE',",
  'NAME <- "VALUE"',
  'os.environ["NAME"] = "VALUE"',
  '{\\"NAME\\":\\"VALUE\\"}',
  '&quot;NAME&quot;: &quot;VALUE&quot;',
  'const NAME: string = `VALUE`',
  'const NAME: &\'static str = "VALUE";',
  'var NAME string = "VALUE"',
  'Dim NAME As String = "VALUE"',
  'static char NAME[] = "VALUE";',
  '#define NAME "VALUE"',
  'NAME = b"VALUE"',
  'NAME = """VALUE"""',
  'NAME = []byte("VALUE")',
  'NAME =\n    "VALUE"',
  'NAME = (\r\n    "VALUE"\r\n)',
  'NAME: >-\n  VALUE\n',
  'ENV NAME VALUE',
  'tool --NAME VALUE --verbose',
  'client.setNAME("VALUE")',
  "define('NAME', 'VALUE');",
  'os.getenv("NAME", "VALUE")',
  'env("NAME", default="VALUE")',
  "process.env.NAME || 'VALUE'",
  `${dollar}{NAME:-VALUE}`,
  'env:\n  - name: NAME\n    value: VALUE\n',
  '{"name": "NAME", "value": "VALUE"}',
  '{\n  "ParameterKey": "NAME",\n  "ParameterValue": "VALUE"\n}',
  'variable "NAME" {\n  type    = string\n  default = "VALUE"\n}',
  '<NAME>VALUE</NAME>',
  '<string name="NAME" translatable="false">VALUE</string>',
  '<add key="NAME" value="VALUE" />',
  '<key>NAME</key>\n\t<string>VALUE</string>',
  'https://api.corp.example/v1?NAME=VALUE&page=2',
  'Your NAME is VALUE.',
  '**NAME**: `VALUE`',
  '| NAME | VALUE |',
  'NAME = “VALUE”',
  'NAME: ["VALUE"]',
  'Server=db;NAME=VALUE;Timeout=3',
]

describe.each([
  ['aws_secret_key', 'high', 'AWS_SECRET_ACCESS_KEY', draw('{b40}')],
  ['datadog_key', 'high', 'DATADOG_API_KEY', draw('{h32}')],
  ['generic_secret', 'low', 'client_secret', draw('{u32}')],
  ['generic_password', 'low', 'DB_PASSWORD', draw('{a16}')],
])('%s', (type, confidence, name, value) => {
  test('is found in every spelling of an assignment', () => {
    for (const spelling of SPELLINGS) {
      const text = spelling.replaceAll('NAME', name).replace('VALUE', value)
      expect(scanText(text).secrets, text).toMatchObject([
        { type, confidence, fingerprint: getFingerprint(value), byteOffset: Buffer.from(text).indexOf(value) },
      ])
    }
  })
})

test("a vendor's name counts wherever it stands in the name, but not inside another word", () => {
  const key = draw('{h32}')
  for (const name of ['API_KEY_DATADOG', 'datadogApiKey', 'DATADOG_KEY_PROD', 'Datadog API key'])
    expect(types(`${name}: ${key}`), name).toEqual(['datadog_key'])
  expect(types(`SANDBOX_TOKEN=${key}`)).toEqual(['generic_secret'])
})

test.each([
  ['url_credentials', 'ftp://pat:PW@files.corp.example/in'],
  ['url_credentials', 'smtps://pat%40corp.example:PW@mail.corp.example:465'],
  ['url_credentials', 'dsn := "shop:PW@tcp(db.corp.example:3306)/shop"'],
  ['postgres_url', 'DATABASE_URL = "postgresql+psycopg2://shop:PW@db.corp.example/shop"'],
  ['mysql_url', 'REPORTS_URL = "mysql+pymysql://shop:PW@db.corp.example/reports"'],
  ['generic_password', 'jdbc:sqlserver://db.corp.example;user=shop;password=PW;encrypt=true'],
  ['generic_password', 'Driver={SQL Server};Uid=shop;Pwd=PW;'],
  ['authorization_header', 'curl -H "Authorization: Bearer PW"'],
  ['authorization_header', "headers = {'Authorization': 'Token PW'}"],
  ['netrc_password', 'machine git.corp.example login pat password PW'],
  ['netrc_password', 'machine git.corp.example\n  login pat\n  password PW\n'],
  ['login_password', 'curl -u pat:PW https://api.corp.example'],
  ['login_password', 'curl https://api.corp.example -u PW:'],
  ['login_password', 'mysql -u shop -pPW shop'],
  ['login_password', 'docker login -u pat -p PW'],
  ['login_password', 'db.corp.example:5432:shop:pat:PW'],
  ['authorization_header', 'set("Authorization", "Bearer " + "PW")'],
  ['generic_secret', 'client = acme.Client("PW")'],
  ['generic_secret', 'API_KEY_ACME=PW'],
  ['generic_secret', 'ACME_TOKEN=acme_personal_access_token_PW'],
  ['generic_password', 'PASSWORD_ADMIN=PW'],
  ['login_password', 'new NetworkCredential("pat", "PW")'],
])('%s is found in %j, and a reference in its place is not', (type, template) => {
  expect(types(template.replace('PW', draw('{a24}')))).toEqual([type])
  for (const reference of ['$DB_LOGIN_2', `${dollar}{DB_LOGIN_2}`, '%DB_LOGIN_2%', '{{login2}}', '<login-2024>'])
    expect(types(template.replace('PW', reference)), reference).toEqual([])
})

test('a JSON Web Key is a private key only with its private member', () => {
  const [x, d] = [draw('{u43}', 'x'), draw('{u43}', 'd')]
  expect(types(JSON.stringify({ kty: 'OKP', x, d }))).toEqual(['private_key'])
  expect(types(JSON.stringify([{ kty: 'OKP', x }, { d }]))).toEqual([])
})

test("a UUID is a secret under a secret's name, but an id as a client's argument", () => {
  const uuid = draw('{h8}-{h4}-{h4}-{h4}-{h12}')
  expect(types(`api_key = "${uuid}"`)).toEqual(['generic_secret'])
  expect(types(`acme.Client("${uuid}")`)).toEqual([])
})

test('a value in a .env file runs to the end of its line', () => {
  const value = draw('x7#k{l9}(b&{l20}')
  expect(scanText(`A=1\r\nSECRET_KEY=${value}\r\n`).secrets).toMatchObject([{ fingerprint: getFingerprint(value) }])
})

test('a password that a person chose is found, unless it is a stock one', () => {
  const chosen = ['Winter', '2031!'].join('')
  expect(types(`password = "${chosen}"\nSMTP_PASS=${chosen}`)).toEqual(['generic_password', 'generic_password'])
  expect(types('password = "password123"\npassword: changeme2024\npassword = hashed2024')).toEqual([])
})

test('at least 98 of 100 random values are found, in each alphabet', () => {
  for (const template of ['{a16}', '{a32}', '{u43}', '{b40}', '{h32}', '{l20}', '{U20}']) {
    const found = Array.from({ length: 300 }, (_, seed) => types(`api_key = "${draw(template, `${seed}`)}"`)).flat()
    expect(found.length, template).toBeGreaterThanOrEqual(294)
  }
})

test("code, and random values that are no secret, are not found under a secret's name", () => {
  const random = draw('{a32}')
  for (const text of [
    'api_key = settings.STRIPE_V2_KEY_2024',
    'const token = getOAuth2TokenV3(user1)',
    'exports.privateKey = toX25519PrivateKey',
    'password = os.environ["DB_LOGIN_2024"]',
    'secret: vault:kv/data/app2#x9f3k2',
    'private_key = "/etc/ssl/x9f3k2q8z7.pem"',
    'send -u http://localhost:8080/logs',
    `PASSWORD=\nBUILD=${random}`,
    `public_key = "${random}"`,
    `api_key_id = "${random}"`,
    `"src/secret-examples.ts": "${random}"`,
    `token_address_id: ${random} secret_version: ${random}`,
    `nextPageToken: "${random}"`,
    `stripe_key = "pk_live_${random}"`,
    `token: "0x${draw('{h40}')}"`,
    `/**\n * const apiKey = '${random}'\n */`,
  ])
    expect(types(text), text).toEqual([])
})

test("a vendor's rule wins over a generic one, also where its checksum fails", () => {
  const token = fakeSecret('github_pat')
  expect(types(`api_key = "${token}"\nhttps://pat:${token}@git.corp.example`)).toEqual(['github_pat', 'github_pat'])
  expect(types(`api_key = "${token.slice(0, -6)}000000"`)).toEqual([])
  expect(classifyToken(draw('{a32}'), 'api_key')).toBeNull()
})

describe('base64', () => {
  const token = fakeSecret('github_pat')

  test('in a Kubernetes Secret is read with the name that it stands under', () => {
    const [key, password] = [fakeSecret('aws_secret_key'), draw('{a10}')]
    const text = [
      'kind: Secret\ndata:',
      `  anything: ${encode(token)}`,
      `  AWS_SECRET_ACCESS_KEY: ${encode(`${key}\n`)}`,
      `  password: ${encode(password)}`,
      `  old-password: ${encode('changeme-please')}`,
      `  username: ${encode('shop-backend-reader-2024')}`,
    ].join('\n')
    expect(scanText(text).secrets).toMatchObject([
      { type: 'github_pat', line: 3, fingerprint: getFingerprint(token), length: encode(token).length },
      { type: 'aws_secret_key', line: 4, fingerprint: getFingerprint(key) },
      { type: 'generic_password', line: 5, fingerprint: getFingerprint(password) },
    ])
  })

  test('of a login is judged by its password', () => {
    const login = encode(`pat:${draw('{a12}')}`)
    expect(types(`Authorization: Basic ${login}\n{"auth": "${login}"}`)).toEqual([
      'authorization_header',
      'generic_secret',
    ])
    expect(types(`Authorization: Basic ${encode('username:password')}`)).toEqual([])
  })

  test.each(['\n', '\r\n  ', '\\n'])('wrapped with %j gives each secret its own place', (lineBreak) => {
    const file = `# Schlüssel\nA=${token}\n${fakeSecret('private_key')}\nB=${fakeSecret('npm_token')}\n`.padStart(
      500,
      '# ',
    )
    const text = `file: ${encode(file).replace(/.{76}/g, `$&${lineBreak}`)}`
    const { secrets } = scanText(text)
    expect(secrets.map(({ type }) => type)).toEqual(['github_pat', 'private_key', 'npm_token'])
    for (const [index, { byteOffset, length }] of secrets.entries())
      expect(byteOffset + length).toBeLessThanOrEqual(secrets[index + 1]?.byteOffset ?? text.length)
  })

  test('that is only a part of a value does not explain the value away', () => {
    expect(types(`api_key: ${encode('account-2024-shop-east')}.${draw('{a32}')}`)).toEqual(['generic_secret'])
  })

  test('is decoded once only', () => {
    expect(types(encode(encode(token)))).toEqual([])
  })
})
