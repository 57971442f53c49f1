import { expect, test } from 'vitest'
import { findBreaks } from './openapi.ts'

const text = () => ({ type: 'string' })
const object = (properties: object, required: string[] = []) => ({ type: 'object', properties, required })
const asJson = (name: string) => ({ content: { json: { schema: { $ref: `#/components/schemas/${name}` } } } })

function describeApi(change: (parts: any) => unknown = () => {}) {
  const request = object({ email: text(), mode: { type: 'string', enum: ['fast', 'deep'] } }, ['email'])
  const item = object({ name: text() }, ['name'])
  const reply = object({ items: { anyOf: [{ type: 'array', items: item }, { type: 'null' }] }, level: text() })
  const event = object({ id: text() })
  const post = {
    parameters: [{ in: 'query', name: 'limit', schema: { type: 'integer' } }],
    requestBody: asJson('request'),
    responses: { 200: { headers: { Charged: {} }, ...asJson('reply') }, 402: {} },
  }
  const [paths, webhooks] = [{ '/a': { post } }, { finding: { post: { requestBody: asJson('event') } } }]
  change({ paths, post, request, reply, item, event })
  return { paths, webhooks, components: { schemas: { request, reply, event } } }
}

const breaks: Record<string, (parts: any) => unknown> = {
  '/a is gone': ({ paths }) => delete paths['/a'],
  '/a post is gone': ({ paths }) => delete paths['/a'].post,
  '/a post 402 is gone': ({ post }) => delete post.responses[402],
  '/a post 200 Charged is gone': ({ post }) => delete post.responses[200].headers,
  '/a post parameters query:limit is gone': ({ post }) => post.parameters.pop(),
  '/a post parameters query:limit has become required': ({ post }) =>
    Object.assign(post.parameters[0], { required: true }),
  '/a post body has become required': ({ post }) => Object.assign(post.requestBody, { required: true }),
  '/a post body json mode is gone': ({ request }) => delete request.properties.mode,
  '/a post body json mode has become required': ({ request }) => request.required.push('mode'),
  '/a post body json mode can no longer be "deep"': ({ request }) => request.properties.mode.enum.pop(),
  '/a post 200 json items[] name is gone': ({ item }) => delete item.properties.name,
  '/a post 200 json items[] name may now be missing': ({ item }) => item.required.pop(),
  '/a post 200 json level can no longer be string': ({ reply }) =>
    Object.assign(reply.properties.level, { type: 'number' }),
  'finding post body json id is gone': ({ event }) => delete event.properties.id,
}

test.for(Object.entries(breaks))('it notices that %s', ([message, change]) => {
  expect(findBreaks(describeApi(), describeApi(change))).toEqual([message])
})

test('additions, laxer requests and firmer replies are no break', () => {
  const later = describeApi(({ paths, post, request, reply }) => {
    paths['/b'] = { post }
    post.parameters[0].schema.type = 'number'
    Object.assign(request, object({ email: text(), mode: text(), filter: object({ by: text() }, ['by']) }))
    reply.properties.items.anyOf.pop()
    reply.properties.code = text()
    reply.required.push('code')
  })
  expect(findBreaks(describeApi(), later)).toEqual([])
})
