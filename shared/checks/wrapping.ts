// How an answer speaks of a link that came inside another.
import * as z from 'zod'
import type { Link } from '../identifiers/link-wrappers.ts'

export const wrappingShape = {
  wrapped_by: z
    .array(z.string())
    .optional()
    .describe('The gateways and redirectors that were undone, outermost first.'),
  hidden_by: z.string().optional().describe('The shortener or gateway that alone knows where the link leads.'),
}

export function describeWrapping({ wrappers, hiddenBy }: Omit<Link, 'url'>): {
  wrapped_by?: string[]
  hidden_by?: string
} {
  return {
    ...(wrappers.length > 0 && { wrapped_by: wrappers.map(({ name }) => name) }),
    ...(hiddenBy && { hidden_by: hiddenBy }),
  }
}
