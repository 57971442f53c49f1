import * as z from 'zod'
import { isObject } from '../platform/is-object.ts'
import { getTotal } from '../platform/lists.ts'

const cutSchema = z.object({ path: z.string(), kept: z.int(), total: z.int() })
export type Cut = z.infer<typeof cutSchema>

export const truncationShape = {
  truncated: z.boolean().optional().describe('True if a list was cut. Counts and levels are still of the whole.'),
  truncated_lists: z.array(cutSchema).optional(),
}

/** Keeps the start of each list, and names those that lack their end, also where a query left it unread. */
export function boundLists(data: object, limit: number): Record<string, unknown> {
  const cuts: Cut[] = []
  const bound = (value: unknown, path: string): unknown => {
    if (Array.isArray(value)) {
      const [kept, total] = [Math.min(value.length, limit), getTotal(value)]
      if (kept < total) cuts.push({ path, kept, total })
      return value.slice(0, kept).map((item, index) => bound(item, `${path}[${index}]`))
    }
    return isObject(value) ? boundMembers(value, `${path}.`) : value
  }
  const boundMembers = (value: object, prefix: string) =>
    Object.fromEntries(Object.entries(value).map(([name, member]) => [name, bound(member, prefix + name)]))

  const bounded = boundMembers(data, '')
  return cuts.length === 0 ? bounded : { ...bounded, truncated: true, truncated_lists: cuts }
}
