import { expect, test } from 'vitest'
import { readJson } from './json.ts'
import { StixLinks } from './stix-links.ts'

async function read(...texts: string[]) {
  const lines = texts.map((text, index) => ({ line: index + 1, text }))
  return (await Array.fromAsync(readJson(ReadableStream.from([lines]), new StixLinks()))).flat()
}

test('an entry that is nested too deeply is rejected, and the next one is read', async () => {
  expect(await read(`${'{"a":'.repeat(50_000)}0${'}'.repeat(50_000)}`, '"bad.example"')).toEqual([
    { line: 1, fault: 'The entry is nested deeper than 64 levels.' },
    { line: 2, listing: { value: 'bad.example' } },
  ])
})

test('an object in place of a text is no exception, whatever its members are called', async () => {
  expect(await read('{"type":{"toString":0},"value":"bad.example","to_ids":true}')).toEqual([
    { line: 1, skipped: 'attribute of a type that is no indicator' },
  ])
})
