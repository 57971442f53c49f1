// A customer's code. It is only type-checked, against the installed package.
import { type CheckOutput, createClient, getOutcome, RedshankError } from 'redshank/client'

const client = createClient({ baseUrl: 'https://redshank.example' })
const answer: CheckOutput<'breach'> = await client.check('breach', { email: 'pat@example.com' })

export const names: string[] = answer.breaches.map(({ name }) => name)
export const outcome: 'flagged' | 'clean' | 'unknown' = getOutcome(answer)
export const status: number | null = new RedshankError('').status

// @ts-expect-error: there is no such check.
await client.check('breaches', { email: 'pat@example.com' })
// @ts-expect-error: the email is missing.
await client.check('breach', {})
// @ts-expect-error: a count is not text.
export const count: string = answer.breach_count
