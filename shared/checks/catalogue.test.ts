import { expect, test } from 'vitest'
import * as z from 'zod'
import { validate } from '../identifiers/validate.ts'
import { catalogue } from './catalogue.ts'

// Many clients send null for a field that they leave out.
test.each(catalogue)('$name takes null for an optional field', ({ name, input, example }) => {
  const { properties = {} } = z.toJSONSchema(input, { io: 'input' })
  const nulls = Object.fromEntries(Object.keys(properties).map((field) => [field, null]))
  const request = name === 'asset-intel' ? { action: 'list' } : Object(example)
  expect(validate(input, { ...nulls, ...request })).toMatchObject({ ok: true })
})
