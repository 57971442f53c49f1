import { type Dictionary, type InnerList, isInnerList, serializeInnerList, serializeItem } from 'structured-headers'
import { type Fields, getField, parseDictionaryField } from './message.ts'
import { Rejection } from './rejection.ts'

export interface Component {
  name: string
  /** The one member of a dictionary field that is covered. */
  member: string | undefined
  /** As it is written in the signature base. */
  identifier: string
}

export interface Signature {
  label: string
  /** `visa-sample` is what Visa's sample code sends, which is not valid RFC 9421. */
  form: 'rfc9421' | 'visa-sample'
  components: Component[]
  /** The value of the `@signature-params` line. */
  parametersText: string
  created?: number
  expires?: number
  keyId?: string
  algorithm?: string
  nonce?: string
  tag?: string
  bytes: Uint8Array
}

const SAMPLE_KEY_ID = /(; *)keyId=/
const LONGEST_INPUT = 4096

const malformed = (message: string) => new Rejection('signature_malformed', message)

/** Joins `Signature-Input` and `Signature` by label (RFC 9421, 4). */
export function parseSignatures(fields: Fields): Signature[] {
  const inputText = getField(fields, 'signature-input')
  const signatureText = getField(fields, 'signature')
  if (!inputText || !signatureText) {
    throw new Rejection('signature_missing', 'The request lacks a Signature-Input or a Signature header.')
  }
  if (inputText.length > LONGEST_INPUT) throw malformed(`Signature-Input is longer than ${LONGEST_INPUT} characters.`)
  const values = parseDictionaryField('Signature', signatureText)
  const read = (text: string) =>
    [...parseDictionaryField('Signature-Input', text)].map(([label, input]) => {
      if (!isInnerList(input)) throw malformed('A member of Signature-Input is not a list of components.')
      return readSignature(label, input, values)
    })

  const isSampleForm = SAMPLE_KEY_ID.test(inputText.replace(/"(?:[^"\\]|\\.)*"/g, '""'))
  if (!isSampleForm) return read(inputText)

  // The sample writes `keyId`, which no structured field may hold, and signs its parameters exactly as it sends them.
  const [signature, ...others] = read(inputText.replace(SAMPLE_KEY_ID, '$1keyid='))
  if (!signature || others.length > 0) throw malformed("The form of Visa's sample holds exactly one signature.")
  return [{ ...signature, form: 'visa-sample', parametersText: inputText.slice(signature.label.length + 1) }]
}

function readSignature(label: string, input: InnerList, values: Dictionary): Signature {
  const [items, parameters] = input
  const bytes = values.get(label)?.[0]
  if (!(bytes instanceof ArrayBuffer)) throw malformed('Signature has no bytes under a label of Signature-Input.')

  const components = items.map((item) => {
    const [name, options] = item
    if (typeof name !== 'string' || name !== name.toLowerCase() || name === '@signature-params') {
      throw malformed('A covered component is not the quoted, lower-case name of a field or derived component.')
    }
    return { name, member: options.get('key')?.toString(), identifier: serializeItem(item) }
  })
  if (new Set(components.map((component) => component.identifier)).size < components.length) {
    throw malformed('A component is covered twice.')
  }

  const text = (name: string) => {
    const value = parameters.get(name)
    if (value === undefined || typeof value === 'string') return value
    throw malformed(`The parameter ${name} is not a string.`)
  }
  const seconds = (name: string) => {
    const value = parameters.get(name)
    if (value === undefined || (typeof value === 'number' && Number.isInteger(value))) return value
    throw malformed(`The parameter ${name} is not a whole number of seconds.`)
  }
  return {
    label,
    form: 'rfc9421',
    components,
    parametersText: serializeInnerList(input),
    created: seconds('created'),
    expires: seconds('expires'),
    keyId: text('keyid'),
    algorithm: text('alg'),
    nonce: text('nonce'),
    tag: text('tag'),
    bytes: new Uint8Array(bytes),
  }
}
