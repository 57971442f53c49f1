import { describe, expect, test } from 'vitest'
import { hasSharedData, readShared } from '../../../test/support/shared-data.ts'
import { requireUsableKey } from './jwk.ts'
import { type SignedMessage, toFields } from './message.ts'
import { parseSignatures } from './parse-signatures.ts'
import { verifySignature } from './verify-signature.ts'

const { keys, cases } = hasSharedData
  ? JSON.parse(readShared('protocols/rfc9421-appendix-b.json'))
  : { keys: {}, cases: [] }

function toMessage({ status, method, url, headers }: any): SignedMessage {
  const fields = toFields(headers)
  if (status) return { status, fields }
  const { host, pathname, search } = new URL(url)
  return { method, scheme: 'https', authority: host, path: pathname, query: search, fields }
}

describe.skipIf(!hasSharedData)('the examples of RFC 9421', () => {
  test('there are 13', () => expect(cases).toHaveLength(13))

  test.for<any>(cases)('$id', async ({ message: sent, keyid, alg, valid, signatureBase }) => {
    const message = toMessage(sent)
    const [signature] = parseSignatures(message.fields)
    if (!signature) return expect.unreachable()
    const verify = (bytes: Uint8Array) => verifySignature(message, { ...signature, bytes }, keys[keyid])
    const invalid = { code: 'signature_invalid' }

    if (valid) expect(await verify(signature.bytes)).toEqual({ algorithm: alg, base: signatureBase })
    else await expect(verify(signature.bytes)).rejects.toMatchObject(invalid)
    await expect(verify(signature.bytes.toReversed())).rejects.toMatchObject(invalid)
  })

  test('their keys are refused, however they are spelt', () => {
    const codeOf = (jwk: any) => {
      try {
        requireUsableKey({ ...jwk, kid: 'renamed', d: undefined }, Date.now())
      } catch (error: any) {
        return error.code
      }
    }
    expect(Object.values(keys).map(codeOf)).toEqual(['test_key', 'test_key', 'test_key', 'test_key', 'key_refused'])
    const { 'test-key-ed25519': edwards, 'test-key-rsa': rsa } = keys
    expect(codeOf({ ...edwards, x: `${edwards.x}=` })).toBe('test_key')
    expect(codeOf({ ...rsa, n: `AAAA${rsa.n}` })).toBe('test_key')
  })
})
