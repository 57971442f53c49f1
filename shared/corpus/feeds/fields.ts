import * as z from 'zod'

/** A member that a feed may leave out or set to null, which reads as empty. */
export const optionalText = z.string().trim().catch('')
