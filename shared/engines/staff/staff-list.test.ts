import { expect, test } from 'vitest'
import { readStaffList } from './staff-list.ts'

const [pat, sam, lee] = ['pat@example.com', 'sam@example.com', 'lee@example.com']
const read = (text: string, ...columns: string[]) =>
  readStaffList(text, ['email'], columns).people.flatMap(({ line, subjects, faults }) => [
    ...subjects,
    ...faults.map(() => line),
  ])

const GOOGLE = `First Name [Required],Email Address [Required],Password [Required],Recovery Email,Work Secondary Email,Manager Email,Mobile Phone,Work Phone,Change Password at Next Sign-In
Pat,${pat},P@ss.word,home@example.org,p@example.com,${lee},+1 202 555 0143,+12025550100,False
Sam,${sam},****,,,${lee},,,True`

test.each([
  ['a # in a cell', `Channel,Email\n#finance,${pat}\n# a comment\nSales,${sam}\n`],
  ['two in a line', `${pat} ; ${sam}\n`],
  ['two in a cell', `Team,Email\nIT,"${pat}, ${sam}"`],
  ['two lines in a cell', `Team,Email\nIT,"${pat}\n${sam}"`],
  ['recipients from a mail program', `"Doe, Pat" <Pat@Example.com>; Roe, Sam <${sam}>`],
  ['comments, bullets and notes', `# staff, by email\n- ${pat} ; left\n2. ${sam} (IT)\n# ${lee}`],
  ['a title over a heading', `Our staff\nE-mail\n'${pat}\n="${sam}"`],
  ['a heading that was sorted in', `${pat}\nemail\n${sam}`],
  ['a header that was sorted in', `Ann,${pat}\nName,Email\nSam,${sam}`],
  [
    'a long title',
    `${'Report, with notes\n'.repeat(150)}Name;Work Email\nDoe, Pat;${pat}\n\n;\nName;Work Email\nSam;${sam}`,
  ],
  ['a title that speaks of email', `Email list,,\nId,Name,Email\n1,Pat "PJ" Doe,${pat}\n2,Sam,${sam}`],
  ['a header in another language', `氏名\t連絡先\r\nPat\t${pat}\r\nSam\t${sam}\r\n`],
  ['a table in Markdown', `| Name | Email |\n|---|---|\n| Pat | ${pat} |\n| Sam | ${sam} |`],
  ["a manager's address", `Manager Email,Email,Email verified\n${lee},${pat},yes\n${lee},${sam},no`],
  ['an export of Google Workspace', GOOGLE],
  [
    'an export of Entra',
    `userPrincipalName,mail,alternateEmailAddress\np1@corp.example,${pat},${lee}\nsam_example.com#EXT#@corp.onmicrosoft.com,,`,
  ],
])('each person is found in a list with %s', (_, text) => {
  expect(read(text)).toEqual([pat, sam])
})

test.each([
  ['a space in an address', `Name,Email\nPat,pat doe@example.com\nSam,${sam}`, 2],
  ['no address', `Name,Email\n#finance,\nSam,${sam}`, 2],
  ['a cell too many', `Name,Email\nDoe, Pat,${pat}\nSam,${sam}`, 2],
  ['an address above the header', `Ask ${pat}\nName,Email\nSam,${sam}`, 1],
  ['a password', `${pat},hunter2\n${sam}`, 1],
  ['a row without a header', `#finance,${pat}\n${sam}`, 1],
  ['no address, after a cell of two lines', `Note,Email\n"a\nb",\nSam,${sam}`, 2],
])('a line with %s is reported', (_, text, line) => {
  expect(read(text)).toEqual([line, sam])
})

test('of several email columns none is guessed, and any can be named', () => {
  const text = `Name,Email (manager),Email (work)\nPat,${lee},${pat}`
  expect(() => read(text)).toThrow('--column one or more of: "Email (manager)", "Email (work)"')
  expect(() => read(text, 'email')).toThrow('2 (Email (manager)), 3 (Email (work))')
  expect(() => read(`Name,Manager Email\nPat,${lee}`)).toThrow('--column')
  for (const name of ['Email (work)', 'work', '3']) expect(read(text, name)).toEqual([pat])
  expect(read(text, 'work', 'manager')).toEqual([pat, lee])
})

test.each([`Name,Email\n"Pat,${pat}\nSam,${sam}`, `Name,Email\n"Pat,${pat}\nSam",${sam}`])(
  'a stray quote hides nobody: %#',
  (text) => expect(() => read(text)).toThrow('quote in line 2'),
)

test('a person keeps their cells but no password, and has a subject or a fault for each kind', () => {
  const { people, read } = readStaffList(GOOGLE, ['email', 'phone'])
  expect(read).toEqual(['Email Address [Required]', 'Mobile Phone'])
  expect(people).toMatchObject([
    { subjects: [pat, '+12025550143'], faults: [] },
    { subjects: [sam], faults: ['The row has no Mobile Phone.'] },
  ])
  expect(people[0]?.cells.join()).toMatch(/^Pat,pat@example.com,,home@.*,False$/)
})
