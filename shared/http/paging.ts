import * as z from 'zod'

/** A request's `cursor`: the sequence number that its page starts beyond. */
export const cursorField = z
  .string()
  .regex(/^\d{1,15}$/, 'must be the next_cursor of an earlier page')
  .nullish()
