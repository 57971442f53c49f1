// Prices a list and starts watching it, in as many calls as its length needs.
import { type NewWatch, RedshankError } from '../../../client/index.ts'
import { holdsSubject } from '../../../shared/engines/staff/cell.ts'
import { chunk } from '../../../shared/platform/chunk.ts'
import { countOf } from '../../../shared/platform/count-of.ts'
import { toUsd, usd } from '../../../shared/platform/money.ts'
import { MOST_SUBJECTS, SUBJECTS_PER_CALL } from '../../../shared/watches/watch.ts'
import type { CustomerApi } from '../api.ts'
import { formatNumber } from '../format.ts'
import { KINDS, type List, type Subject } from './read-list.ts'

export type Options = Omit<NewWatch, 'subjects' | 'dry_run'>

/** A list that the service has read and priced. Its `subjects` are those that it accepts. */
export interface Quote extends List {
  options: Options
  costUsd: number
  seconds: number
  warnings: string[]
}

const toRequest = (subjects: Subject[]) => subjects.map(({ value, ref }) => ({ value, ref }))

/** Otherwise a long list would be refused only after a part of it had started. */
export async function requireRoom(api: CustomerApi, list: List): Promise<void> {
  const watched = (await api.watches.list()).reduce((sum, watch) => sum + watch.subject_count, 0)
  if (watched + list.subjects.length > MOST_SUBJECTS) {
    const counts = `This list has ${formatNumber(list.subjects.length)}, and your watches have ${formatNumber(watched)}`
    throw new Error(`An account may watch at most ${countOf(MOST_SUBJECTS, 'subject')}. ${counts}.`)
  }
}

/** It spends nothing. */
export async function getQuote(api: CustomerApi, list: List, options: Options): Promise<Quote> {
  const quote: Quote = { ...list, options, subjects: [], costUsd: 0, seconds: 0, warnings: [] }
  const dryRun = (subjects: Subject[]) =>
    api.watches.create({ ...options, subjects: toRequest(subjects), dry_run: true })
  const parts = chunk(list.subjects, SUBJECTS_PER_CALL)
  for (const part of parts) {
    const { rejected, cost_per_run_usd, estimated_seconds, warnings } = await dryRun(part)
    const refused = new Set(rejected.map(({ index }) => index))
    quote.subjects.push(...part.filter((_, index) => !refused.has(index)))
    quote.rejected = quote.rejected.concat(
      rejected.map(({ index, reason }) => ({ line: part[index]?.line ?? 0, reason })),
    )
    quote.costUsd = toUsd(usd(quote.costUsd) + usd(cost_per_run_usd))
    quote.seconds += estimated_seconds
    quote.warnings = warnings
  }
  if (parts.length > 1) {
    // Warnings depend on the kinds of subject, and a part may lack one that the list has.
    const samples = KINDS.flatMap((kind) => list.subjects.find(({ value }) => holdsSubject(value, [kind])) ?? [])
    quote.warnings = (await dryRun(samples)).warnings
  }
  return { ...quote, rejected: quote.rejected.toSorted((a, b) => a.line - b.line) }
}

/** Returns the watch's id. Under the same key it makes one watch, and adds what an earlier try did not get to. */
export async function startWatch(
  api: CustomerApi,
  { options, subjects }: Quote,
  idempotencyKey: string,
): Promise<string> {
  const request = { ...options, subjects: toRequest(subjects.slice(0, SUBJECTS_PER_CALL)) }
  const { watch_id } = await api.watches.create(request, { idempotencyKey }).catch((error) => {
    if (!(error instanceof RedshankError)) throw error
    if (error.code === 'conflict')
      throw new Error('Your earlier try did start a watch, so no second was made. Find it under Watches, and edit it.')
    throw error.retryable ? new Error(`${error.message} Pressing the button again cannot make a second watch.`) : error
  })
  await addSubjects(api, watch_id as string, subjects, SUBJECTS_PER_CALL)
  return watch_id as string
}

/** `start` is how many of them the watch has already. Adding a subject twice changes nothing. */
export async function addSubjects(api: CustomerApi, watchId: string, subjects: Subject[], start = 0): Promise<void> {
  for (let done = start; done < subjects.length; done += SUBJECTS_PER_CALL) {
    await api.watches
      .update(watchId, { add: toRequest(subjects.slice(done, done + SUBJECTS_PER_CALL)) })
      .catch((error) => {
        const share = `${formatNumber(done)} of the ${formatNumber(subjects.length)} subjects`
        throw done
          ? new Error(`${error.message} The watch has ${share} so far. Press the button again for the rest.`)
          : error
      })
  }
}
