import * as z from 'zod'
import { admitToFeeds } from '../../../shared/http/auth.ts'
import { readJson } from '../../../shared/http/body.ts'
import type { Route } from '../../../shared/http/route.ts'
import type { Bound } from '../bindings.ts'
import { attributeSchema, CATEGORIES, EVENT } from './attribute.ts'
import { errorSchema, NO_STORE } from './replies.ts'
import { searchAttributes } from './search.ts'
import { parseSearch, searchSchema } from './search-request.ts'

const ROOT = '/v1/intel/misp/'
/** The release of MISP whose API this follows. */
const VERSION = '2.5.0'

const asMisp = { access: 'subscription', tag: 'misp' } as const
const failures = Object.fromEntries([400, 401, 403, 500].map((status) => [status, { schema: errorSchema }]))

/** One of the calls that PyMISP makes on connecting. */
function defineOpeningCall(path: string, summary: string, answer: object): Route<Bound> {
  return {
    ...asMisp,
    methods: ['GET'],
    path: ROOT + path,
    summary,
    replies: { 200: { schema: z.looseObject({}) }, ...failures },
    async handle(c) {
      await admitToFeeds(c)
      return Response.json(answer, { headers: NO_STORE })
    },
  }
}

const defaults = Object.entries(CATEGORIES).flatMap(([category, types]) =>
  types.map((type) => [type, { default_category: category, to_ids: 1 }] as const),
)

export const mispRoutes: Route<Bound>[] = [
  {
    ...asMisp,
    methods: ['POST', 'GET'],
    path: `${ROOT}attributes/restSearch`,
    summary: 'Searches the published indicators as MISP attributes, the oldest timestamp first.',
    body: { schema: searchSchema, example: { returnFormat: 'json', type: 'domain', timestamp: '7d', limit: 100 } },
    replies: {
      200: { schema: z.object({ response: z.object({ Attribute: z.array(attributeSchema) }) }) },
      ...failures,
    },
    async handle(c) {
      await admitToFeeds(c)
      return searchAttributes(c.env, parseSearch(c.req.query(), await readJson(c.req.raw)))
    },
  },
  defineOpeningCall('servers/getVersion', 'Gives the version of the MISP API.', {
    version: VERSION,
    pymisp_recommended_version: VERSION,
    perm_sync: false,
    perm_sighting: false,
    perm_galaxy_editor: false,
  }),
  defineOpeningCall('servers/getPyMISPVersion', 'Gives the recommended version of PyMISP.', { version: VERSION }),
  defineOpeningCall('users/view/me', 'Describes the caller as a read-only user.', {
    User: { id: '1', org_id: EVENT.org_id, role_id: '1', email: 'subscriber@redshank.invalid' },
    Role: { id: '1', name: 'Read Only', perm_auth: true, perm_add: false, perm_site_admin: false },
    UserSetting: {},
  }),
  defineOpeningCall('attributes/describeTypes', 'Lists the attribute types and categories in use.', {
    result: {
      types: defaults.map(([type]) => type),
      categories: Object.keys(CATEGORIES),
      category_type_mappings: CATEGORIES,
      sane_defaults: Object.fromEntries(defaults),
    },
  }),
]
