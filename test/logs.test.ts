import { expect, test } from 'vitest'
import { cast } from '../simulator/cast.ts'
import { eventually } from './support/helpers.ts'
import { useStack } from './support/use-stack.ts'

const stack = useStack({ seed: true })

test('each line is JSON with the id of its own request, however deep it is written, and holds no input', async () => {
  const customer = await stack.createCustomer()
  await stack.query('CORPUS', 'ALTER TABLE sightings RENAME TO gone')
  stack.logs.length = 0
  const answers = await Promise.all(
    [1, 2, 3].map(() => customer.post('/v1/link-check', { url: `https://${cast.badDomain}/` })),
  )

  const getLines = () => stack.logs.flatMap((text) => text.split('\n')).map((line) => JSON.parse(line))
  for (const { headers, status } of answers) {
    const getOwn = () => getLines().filter(({ request_id }) => request_id === headers.get('x-request-id'))
    await eventually(getOwn).toEqual(
      expect.arrayContaining([
        expect.objectContaining({ event: 'corpus.read_failed', codes: expect.stringContaining('no such table') }),
        expect.objectContaining({ event: 'request', route: '/v1/link-check', status }),
      ]),
    )
  }
  for (const text of [cast.badDomain, customer.key]) expect(stack.logs.join()).not.toContain(text)
})
