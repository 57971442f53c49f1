import { parse } from 'csv-parse/sync'
import { expect, test } from 'vitest'
import { writeCsv } from './csv.ts'

const readBack = (cells: string[], delimiter = ',') => parse(writeCsv([cells], delimiter), { bom: true, delimiter })

test.each([',', ';'])('ordinary cells come back as they were, between "%s"', (delimiter) => {
  const cells = ['', 'Zoë "Z" Ng', 'a,b;c', 'two\nlines', 'pat@example.com', 'a=1']
  expect(readBack(cells, delimiter)).toEqual([cells])
})

test.each(['=1+1', '+12025550143', '-2', '@SUM(A1)', ' =1', '\n=1', '\tx', '＝1'])('%j is no formula', (cell) => {
  expect(readBack([cell])).toEqual([[`'${cell}`]])
})
