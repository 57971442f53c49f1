import * as z from 'zod'
import { nameField } from '../../corpus/names.ts'
import { cveField } from '../../identifiers/fields.ts'
import { usd } from '../../platform/money.ts'
import { defineCheck } from '../check.ts'
import { actorLookupSchema, lookUpActors } from './actor-lookup.ts'
import { exploitChatterSchema, findExploitChatter } from './exploit-chatter.ts'

const MAX_ACTORS = 5

const input = z
  .object({
    action: z.enum(['actor-lookup', 'exploit-chatter']).default('actor-lookup'),
    actor: nameField.nullish(),
    actors: z.array(nameField).max(MAX_ACTORS).nullish(),
    cve_id: cveField.nullish(),
  })
  .transform(({ action, actor, actors, cve_id }, context) => {
    const refuse = (field: string, message: string) => {
      context.addIssue({ code: 'custom', path: [field], message })
      return z.NEVER
    }
    if (action === 'exploit-chatter') return cve_id ? { action, cve_id } : refuse('cve_id', 'is required')
    const terms = [...new Set([...(actor ? [actor] : []), ...(actors ?? [])])]
    if (terms.length === 0) return refuse('actor', 'or actors is required')
    if (terms.length > MAX_ACTORS) return refuse('actors', `may hold at most ${MAX_ACTORS} items, counting actor`)
    return { action, terms }
  })

export const threatActor = defineCheck({
  name: 'threat-actor',
  family: 'intel',
  summary: 'Profiles threat actors, or finds talk of exploits for a CVE.',
  description:
    '`actor-lookup` takes a name, alias or G-number from MITRE ATT&CK, or an actor or malware family from the corpus. ' +
    '`exploit-chatter` takes `cve_id`, and counts imported records and public repositories that name it. ' +
    'The answer holds only the members of its action.',
  price: usd(0.3),
  input,
  output: z.object({ ...actorLookupSchema.shape, ...exploitChatterSchema.shape }).partial(),
  example: { action: 'exploit-chatter', cve_id: 'CVE-2021-44228' },
  sources: { restsOn: ['attack', 'kev', 'epss'], enrichedBy: ['indicators', 'chatter', 'nvd', 'github-repositories'] },
  failures: [500],
  run: (request, context) =>
    request.action === 'exploit-chatter'
      ? findExploitChatter(context, request.cve_id)
      : lookUpActors(context.env, request.terms),
})
