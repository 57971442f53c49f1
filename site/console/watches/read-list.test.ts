import { expect, test } from 'vitest'
import { readList, surveyList } from './read-list.ts'

const repeat = (count: number, write: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => write(index)).join('\n')
const listKinds = (text: string) => surveyList(text).contents.map(({ kind }) => kind)

test('a kind that only a late line has is seen', () => {
  const emails = repeat(1000, (index) => `p${index}@example.com`)
  expect(listKinds(`${emails}\n+12025550143\n${emails}\nexample.org`)).toEqual(['email', 'phone', 'domain'])
})

test('cells of several lines survive the sampling, and lines are numbered as in the file', () => {
  const text = `Email,Note\n${repeat(400, (index) => `p${index}@example.com,"one\ntwo"`)}\nnobody,x`
  expect(surveyList(text)).toEqual({ contents: [{ kind: 'email', candidates: [] }], columns: ['Email', 'Note'] })
  expect(readList(text, ['email'], [], null).rejected).toMatchObject([{ line: 802 }])
})

test('an open quote is named by its line in the file', () => {
  const rows = repeat(1000, (index) => `Pat,p${index}@example.com`)
  expect(surveyList(`Name,Email\n${rows}\n"Sam,sam@example.com\nAl,al@example.com`).fault).toContain('line 1002')
})

test('the columns that are ticked are read, each subject once and under its first reference', () => {
  const text = 'Id,Work email,Home email\n1,a@example.com,b@example.com\n2,c@example.com,A@example.com'
  expect(surveyList(text).contents).toEqual([{ kind: 'email', candidates: [1, 2] }])
  const { subjects, repeats } = readList(text, ['email'], [1, 2], 0)
  expect(subjects.map(({ value, ref }) => `${ref} ${value}`)).toEqual([
    '1 a@example.com',
    '1 b@example.com',
    '2 c@example.com',
  ])
  expect(repeats).toBe(1)
  expect(() => readList(text, ['email'], [], 0)).toThrow(/^The list does not tell which email is each person's own\.$/)
})
