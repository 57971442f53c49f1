import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { settingDefinitions, settingNames } from '../../shared/platform/settings.ts'
import { ROOT } from '../runtime/workers.ts'

test('docs/deployment.md lists every setting, and says which are secrets', () => {
  const page = readFileSync(`${ROOT}/docs/deployment.md`, 'utf8')
  const rows = [...page.matchAll(/^\| `([A-Z\d_]+)` +\|[^|]+\| (Yes)?/gm)]
  expect(Object.fromEntries(rows.map(([, name, secret]) => [name, secret && true]))).toStrictEqual(
    Object.fromEntries(settingNames.map((name) => [name, settingDefinitions[name].secret])),
  )
})
