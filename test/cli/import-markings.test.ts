import { expect, test } from 'vitest'
import { useImporter } from './importer.ts'

const read = useImporter()
const json = JSON.stringify

const attribute = { type: 'domain', value: 'one.example', to_ids: true }
const tag = (name: string) => ({ Tag: [{ name }] })
const indicator = { type: 'indicator', id: 'indicator--1', pattern: "[domain-name:value = 'one.example']" }
const marked = (uuid: string) => ({ object_marking_refs: [`marking-definition--${uuid}`] })
const bundle = (...objects: object[]) => json({ type: 'bundle', objects })
const definition = { type: 'marking-definition', id: 'marking-definition--1' }
const report = { type: 'report', id: 'report--1', object_refs: [indicator.id] }

test.each([
  ["an event's tag", json({ Event: { ...tag('tlp:red'), Attribute: [{ ...attribute, ...tag('tlp:green') }] } }), 'red'],
  [
    "an attribute's tag",
    json({ Event: { ...tag('tlp:white'), Attribute: [{ ...attribute, ...tag('TLP:AMBER') }] } }),
    'amber',
  ],
  ['a bare event, tagged last', json({ Attribute: [attribute], ...tag('tlp:amber+strict') }), 'amber+strict'],
  ["an event's distribution", json({ Event: { distribution: '0', Attribute: [attribute] } }), 'amber+strict'],
  [
    "an object's distribution",
    json({ Event: { Object: [{ distribution: 0, Attribute: [attribute] }] } }),
    'amber+strict',
  ],
  [
    'a search for attributes',
    json({ response: { Attribute: [{ ...attribute, Event: { distribution: '0' } }] } }),
    'amber+strict',
  ],
  ['a wider distribution', json({ Event: { distribution: '3', Attribute: [attribute] } }), undefined],
  ['STIX, TLP 1', bundle({ ...indicator, ...marked('f88d31f6-486f-44da-b317-01333bde0b82') }), 'amber'],
  ['STIX, TLP 2', bundle({ ...indicator, ...marked('e828b379-4e03-4974-9ac4-e53a884c97c1') }), 'red'],
  [
    'a later definition',
    bundle({ ...indicator, ...marked('1') }, { ...definition, definition: { tlp: 'red' } }),
    'red',
  ],
  [
    'a copyright statement',
    bundle({ ...indicator, ...marked('1') }, { ...definition, definition: { statement: '©' } }),
    undefined,
  ],
  [
    'the report that holds it',
    bundle(indicator, { ...report, ...marked('5e57c739-391a-4eb3-b6be-7d15ca92d5ed') }),
    'red',
  ],
  ['a column', 'value,TLP\none.example,Amber\n', 'amber'],
  ['a column of tags', 'value,tags\none.example,"c2, tlp:red"\n', 'red'],
  ['a title above a table', 'Weekly export (TLP:GREEN)\nvalue,malware\none.example,Quill\n', 'green'],
  ['a member after the list', json({ indicators: ['one.example'], tlp: 'red' }), 'red'],
  ['an object around a list', json({ feeds: [{ tlp: 'amber', domains: ['one.example'] }] }), 'amber'],
  ['a comment in a list', '# TLP: AMBER+STRICT\none.example\n', 'amber+strict'],
  ['the last line of a long report', `C2:\n- one[.]example\n${'\n'.repeat(200_000)}**TLP:RED**\n`, 'red'],
  ['a name that only looks like one', 'one.example\n# see tlp-red.example\n', undefined],
])('%s', async (_, content, tlp) => {
  const { records } = await read(content)
  expect(records.map((record) => [record.value, record.tlp])).toEqual([['one.example', tlp]])
})

test('the stricter of the flag and the file wins, row by row', async () => {
  const { records, tlp } = await read('value,tlp\none.example,clear\ntwo.example,red\nthree.example,\n', {
    tlp: 'green',
  })
  expect(records.map((record) => record.tlp)).toEqual(['green', 'red', 'green'])
  expect(tlp).toEqual({ green: 2, red: 1 })
})

test.each([bundle({ ...indicator, ...marked('2') }), 'value,tlp\none.example,rot\n'])(
  'a marking that cannot be read is never taken for none: %j',
  async (content) => {
    expect(await read(content)).toMatchObject({
      values: [],
      rejections: [{ reason: expect.stringContaining('--tlp') }],
    })
    expect((await read(content, { tlp: 'amber' })).tlp).toEqual({ amber: 1 })
  },
)
